// Which file a word of a task or a reply means.
import { posix } from "node:path";
import { isCode, languageOf } from "../../../languages/registry.ts";

export interface FileTarget {
  readonly path: string;
  readonly isNew: boolean;
}

const TEXT_EXTENSIONS: ReadonlySet<string> = new Set(
  ("txt adoc tex json jsonc jsonl yaml yml toml ini cfg conf properties xml csv tsv lock mod mk cmake gradle tf proto " +
    "graphql sql html htm css scss less svg vue svelte astro j2 jinja jinja2 tmpl tpl hbs ejs erb twig mustache po " +
    "sh bash zsh fish ps1 bat kt kts swift scala dart lua pl ex exs hs zig service example").split(" "),
);
const DOT_FILE = /^\.(\w+(rc|ignore|config|attributes)|[\w-]+-versions?|flake8|clang-\w+|gitkeep)$/;
/** Files that people call by a plain word, under the name that a new one gets. */
const CUSTOMARY: readonly string[] = [
  ...["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "CODEOWNERS", "Makefile", "Dockerfile", "Procfile"],
  ...[".gitignore", ".editorconfig"],
];

/** Undefined for a word that is no file's name, such as `os.path`, or that several files fit. */
export function fileMeant(word: string, paths: readonly string[]): FileTarget | undefined {
  const name = word.replaceAll("\\", "/").replace(/^\.\//, "");
  if (/^([/~]|\.\.\/)|\/$/.test(name)) return undefined;
  const customary = CUSTOMARY.find((known) => stemOf(known) === name.toLowerCase());
  if (!customary && !/[./]/.test(name)) return undefined;
  if (paths.includes(name)) return { path: name, isNew: false };
  if (customary) {
    const path = paths.find((known) => !known.includes("/") && stemOf(known) === stemOf(customary));
    return { path: path ?? customary, isNew: !path };
  }
  const fitting = paths.filter((known) => `/${known}`.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  if (fitting.length > 0) return fitting.length === 1 ? { path: fitting[0], isNew: false } : undefined;
  return isFileName(name) ? { path: name, isNew: true } : undefined;
}

export function isFileName(path: string): boolean {
  const { base, ext } = posix.parse(path);
  // Node.js and its like are products.
  if (/^(node|vue|next|nuxt|react|three|d3|express|chart)\.js$/i.test(path)) return false;
  return languageOf(path) !== "text" || TEXT_EXTENSIONS.has(ext.slice(1).toLowerCase()) || DOT_FILE.test(base) ||
    CUSTOMARY.includes(base);
}

export function isProse(path: string): boolean {
  return ["markdown", "rst"].includes(languageOf(path)) || /\.adoc$|(^|\/)[A-Z]+(\.txt)?$|^docs?\/.*\.txt$/.test(path);
}

export function isSource(path: string): boolean {
  return isCode(languageOf(path));
}

export function stemOf(path: string): string {
  return posix.parse(path).name.replace(/^\./, "").toLowerCase();
}
