// Which languages exist. Cheap to import: each one's code loads on first use.
import type { CreateLinker } from "./linkers/linker.ts";
import type { Syntax } from "./syntax/syntax.ts";

/** Raise it whenever the same text would yield other facts, so that stored facts are extracted again. */
export const EXTRACTOR_VERSION: number = 2;
export const PARSE_DEADLINE_MS: number = 10_000;

export interface CodeLanguage {
  /** Separated by spaces. */
  readonly extensions: string;
  /** As in `tree-sitter-NAME.wasm`. */
  readonly grammar: string;
  readonly syntax: () => Promise<{ syntax: Syntax }>;
  /** Languages that have the same function here are linked together. */
  readonly linker: () => Promise<{ createLinker: CreateLinker }>;
}

type Family = Pick<CodeLanguage, "syntax" | "linker">;

const SCRIPT: Family = {
  syntax: () => import("./syntax/javascript.ts"),
  linker: () => import("./linkers/javascript.ts"),
};
const C: Family = { syntax: () => import("./syntax/c.ts"), linker: () => import("./linkers/c.ts") };
const COMPONENT: Family = { ...SCRIPT, syntax: () => import("./syntax/component.ts") };
const namespaces: Family["linker"] = () => import("./linkers/namespaces.ts");

export const CODE_LANGUAGES: Readonly<Record<string, CodeLanguage>> = {
  python: {
    extensions: "py pyi pyw",
    grammar: "python",
    syntax: () => import("./syntax/python.ts"),
    linker: () => import("./linkers/python.ts"),
  },
  typescript: { extensions: "ts mts cts", grammar: "typescript", ...SCRIPT },
  tsx: { extensions: "tsx", grammar: "tsx", ...SCRIPT },
  javascript: { extensions: "js jsx mjs cjs", grammar: "javascript", ...SCRIPT },
  go: {
    extensions: "go",
    grammar: "go",
    syntax: () => import("./syntax/go.ts"),
    linker: () => import("./linkers/go.ts"),
  },
  rust: {
    extensions: "rs",
    grammar: "rust",
    syntax: () => import("./syntax/rust.ts"),
    linker: () => import("./linkers/rust.ts"),
  },
  java: { extensions: "java", grammar: "java", syntax: () => import("./syntax/java.ts"), linker: namespaces },
  c: { extensions: "c", grammar: "c", ...C },
  // A `.h` file may be either language, and the C++ grammar reads both.
  cpp: { extensions: "h cc cpp cxx c++ hh hpp hxx h++ ipp inl tpp tcc cppm ixx", grammar: "cpp", ...C },
  csharp: { extensions: "cs csx", grammar: "c-sharp", syntax: () => import("./syntax/csharp.ts"), linker: namespaces },
  ruby: {
    extensions: "rb rake gemspec ru",
    grammar: "ruby",
    syntax: () => import("./syntax/ruby.ts"),
    linker: () => import("./linkers/ruby.ts"),
  },
  php: { extensions: "php phtml", grammar: "php", syntax: () => import("./syntax/php.ts"), linker: namespaces },
  kotlin: { extensions: "kt kts", grammar: "kotlin", syntax: () => import("./syntax/kotlin.ts"), linker: namespaces },
  scala: { extensions: "scala sc", grammar: "scala", syntax: () => import("./syntax/scala.ts"), linker: namespaces },
  swift: {
    extensions: "swift",
    grammar: "swift",
    syntax: () => import("./syntax/swift.ts"),
    linker: () => import("./linkers/swift.ts"),
  },
  dart: {
    extensions: "dart",
    grammar: "dart",
    syntax: () => import("./syntax/dart.ts"),
    linker: () => import("./linkers/dart.ts"),
  },
  elixir: {
    extensions: "ex exs",
    grammar: "elixir",
    syntax: () => import("./syntax/elixir.ts"),
    linker: () => import("./linkers/elixir.ts"),
  },
  lua: {
    extensions: "lua",
    grammar: "lua",
    syntax: () => import("./syntax/lua.ts"),
    linker: () => import("./linkers/lua.ts"),
  },
  bash: {
    extensions: "sh bash bats",
    grammar: "bash",
    syntax: () => import("./syntax/bash.ts"),
    linker: () => import("./linkers/bash.ts"),
  },
  zig: {
    extensions: "zig",
    grammar: "zig",
    syntax: () => import("./syntax/zig.ts"),
    linker: () => import("./linkers/zig.ts"),
  },
  vue: { extensions: "vue", grammar: "typescript", ...COMPONENT },
  svelte: { extensions: "svelte", grammar: "typescript", ...COMPONENT },
  astro: { extensions: "astro", grammar: "typescript", ...COMPONENT },
};

const BY_EXTENSION: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ...CODE_LANGUAGES,
    markdown: { extensions: "md markdown mdx" },
    rst: { extensions: "rst rest" },
    notebook: { extensions: "ipynb" },
  })
    .flatMap(([language, { extensions }]) => extensions.split(" ").map((extension) => [extension, language] as const)),
);

/** A key of `CODE_LANGUAGES`, "markdown", "rst", "notebook", or "text" for all else. */
export function languageOf(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  if (dot < 0) return name === "Rakefile" || name === "Gemfile" ? "ruby" : "text";
  return BY_EXTENSION.get(name.slice(dot + 1).toLowerCase()) ?? "text";
}

export function isCode(language: string): boolean {
  return Object.hasOwn(CODE_LANGUAGES, language);
}

/** Whether the language is markup that holds scripts. */
export function isComponent(language: string): boolean {
  return CODE_LANGUAGES[language]?.syntax === COMPONENT.syntax;
}

/** A shell script often has no extension, and is known by its first line. */
export function languageOfScript(language: string, text: string): string {
  return language === "text" && /^#! ?(\S*\/|\S*\/env (-\S+ )*)((ba|da)?sh|bats)(\s|$)/.test(text) ? "bash" : language;
}
