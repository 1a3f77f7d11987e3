// Turns what a model wrote above an edit into the path of a file.
import { posix } from "node:path";
import { editDistance } from "../../core/edit-distance.ts";
import type { Draft } from "../draft.ts";
import { normalizePath } from "../guard/path-safety.ts";
import { searchableLines } from "../text/notebook.ts";
import { listOf, Refusal } from "../refusal.ts";
import type { TextFile } from "../text/text-file.ts";
import { occursIn } from "./matching.ts";
import type { Replacement } from "./replacement.ts";
import { pathsEndingLike, pathsLike } from "./respelt-paths.ts";

const MAX_HEADING_CHARACTERS: number = 1000;
const LABEL = /^((create|add|edit|update|modify|in|a|the|new|file ?(name|path)?|path)\b:?\s+|(file|path):)+/i;
const PATH_LIKE = /^[^\s`"'<>|?*,;=]*([/\\][^\s`"'<>|?*,;=]+|\.[a-z][\w-]*)$|^([A-Z][a-z]+file|LICENSE|README)$/;
const FOREIGN_LABEL = /^\p{L}+：\s*/u;
const INNER_APOSTROPHE = /(?<=[\p{L}\p{N}])'(?=[\p{L}\p{N}])/gu;
const PROSE = /^(e\.g|i\.e|and\/or)$|:\/\//i;

/** The path that a heading gives, without its decoration. Undefined for prose. */
export function pathInHeading(heading: string, paths: readonly string[]): string | undefined {
  if (heading.length > MAX_HEADING_CHARACTERS) return undefined;
  if (paths.includes(heading)) return heading;
  const bare = withoutDecoration(heading);
  if (paths.includes(bare)) return bare;
  // A file's name may itself have what looks like decoration.
  const known = [bare, heading.replace(/[*`]/g, ""), bare.replace(FOREIGN_LABEL, "")].find((name) =>
    paths.includes(name) || (/\.\w+$/.test(name) && pathsEndingLike(name, paths).length > 0)
  );
  if (known) return known;
  const plain = bare.replace(FOREIGN_LABEL, "");
  if (PATH_LIKE.test(plain.replace(INNER_APOSTROPHE, "")) && !PROSE.test(plain)) return plain;
  const words = heading.split(/[\s`"“”*(),:（），：、。「」]+|(?<![\p{L}\p{N}])['‘’]|['‘’](?![\p{L}\p{N}])/u)
    .map((word) => word.replace(/(['’]s)?\.?$/, ""));
  const mentioned = new Set(
    words.filter((word) => PATH_LIKE.test(word.replace(INNER_APOSTROPHE, "")) && candidatesFor(word, paths).length > 0),
  );
  return mentioned.size === 1 ? [...mentioned][0] : undefined;
}

function withoutDecoration(heading: string): string {
  return (/\bpath="([^"]+)"/.exec(heading)?.[1] ?? heading)
    .replace(/^(#+|\/\/|[-=]+>?|[*>]|\d+[.)])\s+|\s+<?[-=]+$/g, "")
    .replace(/[*`"]|(?<![\p{L}\p{N}])'|'(?![\p{L}\p{N}])/gu, "")
    .replace(LABEL, "")
    .replace(/(:\d+(-\d+)?|\s+\([^()]*\))?[:.：。]?$/, "")
    .replace(/^[[<“‘«「『【《]([^[\]<>]+)[\]>”’»」』】》]$/, "$1")
    .trim();
}

/** The files that a name which is no file's may mean: those that it respells, or else ends like. */
function candidatesFor(name: string, paths: readonly string[]): string[] {
  const path = normalizePath(name);
  const ways = [pathsLike, relatives, pathsEndingLike, pathsThatEnd];
  return ways.values().map((find) => find(path, paths)).find((found) => found.length > 0) ?? [];
}

/** The files whose path is respelt at the end of the name. */
function pathsThatEnd(name: string, paths: readonly string[]): string[] {
  return name.split("/").flatMap((_, at, parts) => pathsLike(parts.slice(at).join("/"), paths));
}

/** The existing file that `name` means. A name that is respelt, or has folders missing or invented, needs exactly one file that fits. */
export async function readMeantFile(draft: Draft, name: string, edits: readonly Replacement[]): Promise<TextFile> {
  if (await draft.has(name)) return await draft.read(name);
  const fitting = await narrowByText(draft, candidatesFor(name, draft.paths()), edits);
  if (fitting.length > 1) throw new Refusal(`${name} could be ${listOf(fitting)}. Give the full path.`);
  if (fitting.length === 0) throw notFound(draft, name);
  draft.notes.add(`Resolved ${name} to ${fitting[0]}.`);
  return await draft.read(fitting[0]);
}

/** Of several files, those that hold the SEARCH of one of the edits. */
export async function narrowByText(
  draft: Draft,
  paths: readonly string[],
  edits: readonly Replacement[],
): Promise<readonly string[]> {
  if (paths.length === 1) return paths;
  const fitting: string[] = [];
  for (const path of paths) {
    try {
      const lines = searchableLines(await draft.read(path));
      if (edits.some(({ search }) => occursIn(lines, search))) fitting.push(path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return fitting;
}

export function notFound(draft: Draft, name: string): Refusal {
  const base = posix.basename(normalizePath(name)).toLowerCase();
  const similar = draft.paths().filter((path) => posix.basename(path).toLowerCase() === base);
  const { shownPaths } = draft.scope;
  if (similar.length === 0) similar.push(...shownPaths.filter((path) => editDistance(path, normalizePath(name)) === 1));
  if (similar.length > 0) return new Refusal(`${name} does not exist. Did you mean ${listOf(similar)}?`);
  return new Refusal(`${name} does not exist.${shownPaths.length ? ` You were shown ${listOf(shownPaths)}.` : ""}`);
}

/** Refuses a new file whose name looks like a slip for another. A leading `./` says that it is none. */
export async function checkNewName(draft: Draft, name: string): Promise<void> {
  if (await draft.has(name) || name.startsWith("./")) return;
  checkNoInventedFolder(draft, name);
  const path = normalizePath(name);
  const paths = draft.paths();
  if (isFolder(posix.dirname(path), paths)) return;
  const [top] = path.split("/");
  // A file that the reply has deleted or renamed is not what it means.
  const shown = draft.scope.shownPaths.filter((known) => paths.includes(known));
  const meant = top === path
    ? relatives(path, shown)[0]
    : relatives(path, paths).find((known) => !isFolder(top, paths) && (known.includes("/") || /^[ab]$/.test(top)));
  if (meant) throw slip(path, meant);
}

/** Refuses a new name under `path/to`, a doubled folder, or the `a` or `b` of a diff. */
export function checkNoInventedFolder(draft: Draft, name: string): void {
  const path = normalizePath(name);
  const paths = [...draft.scope.paths, ...draft.paths()];
  if (name.startsWith("./") || isFolder(posix.dirname(path), paths)) return;
  const [top, second] = path.split("/");
  const hasDiffPrefix = /^[ab]$/.test(top) && !isFolder(top, paths) && isFolder(second, paths);
  const meant = hasDiffPrefix ? path.slice(2) : path.replace(/^path\/to\/|^([^/]+\/)(?=\1)/, "");
  if (meant !== path) throw slip(path, meant);
}

function isFolder(folder: string, paths: readonly string[]): boolean {
  return paths.some((known) => known.startsWith(`${folder}/`));
}

function slip(path: string, meant: string): Refusal {
  return new Refusal(`Did you mean ${meant}? Use that path, or write ./${path} to create this new file.`);
}

/** Files whose path ends with the name, or that the name ends with. */
function relatives(name: string, paths: readonly string[]): string[] {
  const path = `/${normalizePath(name)}`;
  return paths.filter((known) => `/${known}`.endsWith(path) || path.endsWith(`/${known}`));
}
