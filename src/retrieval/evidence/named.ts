// Evidence from what the task names outright: definitions, paths and stack frames.
import { posix } from "node:path";
import { definedNameTerm, foldedNameTerm } from "../../knowledge/terms.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import { type Mention, type TaskAnalysis, whoWrote } from "../task/analyse.ts";
import { isOrder } from "../task/intent.ts";
import type { Frame } from "../task/stack-traces.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

export interface PlacedFrame extends Frame {
  readonly file: number;
  /** 1 for the innermost frame in the project's own code, and less further out. */
  readonly closeness: number;
}

/** A plain word may be a name by chance. */
export const PLAIN_WORD_WORTH: number = 0.3;
/** Many folders have one, but "the README" is that of the root. */
const README = /^readme(?:\.\w+)?$/i;

/** People type `getsizeof` for `getSizeOf`. In a code block, or deep in a report, a near match is mostly chance. */
export function countsInAnyCase({ asCode, inTitle, inProse }: Mention): boolean {
  return inTitle || (asCode && inProse);
}

/** The files that define a name as it was typed, or failing any, in another case. */
export function definersOf(mention: Mention, names: Matches): number[] {
  const exact = names.documentsWith(definedNameTerm(mention.name));
  return exact.length > 0 || !countsInAnyCase(mention) ? exact : names.documentsWith(foldedNameTerm(mention.name));
}

export function addDefinedNames(
  sheet: SignalSheet,
  { isSource }: Repository,
  task: TaskAnalysis,
  names: Matches,
): void {
  for (const mention of task.mentions) {
    const { name, asCode, inTitle, inProse } = mention;
    const definers = definersOf(mention, names);
    const inSource = definers.filter(isSource).length;
    for (const file of definers) {
      const worth = (asCode ? 1 : PLAIN_WORD_WORTH) / (isSource(file) ? inSource : definers.length);
      const words = `defines ${name}, named in ${whoWrote(task, name.split(".").at(-1)!)}`;
      sheet.add(inProse ? "definesNamed" : "definesUsed", file, worth, words);
      if (inTitle) sheet.add("definesTitled", file, worth, `defines ${name}, named in the task's title`);
    }
  }
  for (const signal of ["definesNamed", "definesUsed", "definesTitled"]) {
    sheet.columns.set(signal, sheet.column(signal).map(Math.log1p));
  }
}

export function addNamedPaths(sheet: SignalSheet, repository: Repository, task: TaskAnalysis): void {
  const inTraces = new Set(
    task.frames.filter(({ name }) => name).map(({ path }) => posix.basename(path.replaceAll("\\", "/"))),
  );
  const readme = isOrder(task) && /\breadme\b(?!\.\w)/i.test(task.prose);
  for (const mention of [...task.paths, ...readme ? repository.paths.filter((path) => README.test(path)) : []]) {
    if (inTraces.has(mention.split(/[\\/]/).at(-1)!)) continue;
    const files = README.test(mention) && repository.positions.has(mention)
      ? [repository.positions.get(mention)!]
      : plausibleFiles(repository, mention);
    const writer = task.paths.includes(mention) ? whoWrote(task, mention) : "the task";
    for (const file of files) {
      sheet.raise("pathNamed", file, 1 / files.length, `${writer} names ${mention}`);
    }
  }
}

export function placeFrames(repository: Repository, task: TaskAnalysis): PlacedFrame[] {
  let depth = 0;
  return task.frames.flatMap((frame) => {
    const files = plausibleFiles(repository, frame.path);
    const closeness = 1 / (1 + depth) / files.length;
    if (files.some(repository.isSource)) depth++;
    return files.map((file) => ({ ...frame, file, closeness }));
  });
}

export function addFrames(sheet: SignalSheet, task: TaskAnalysis, frames: readonly PlacedFrame[]): void {
  for (const { file, path, closeness, line, name } of frames) {
    const where = `${name ? `${name}, ` : ""}${line ? `line ${line}` : "no line"}`;
    sheet.raise("inTrace", file, Math.sqrt(closeness), `${whoWrote(task, path)} points into it (${where})`);
  }
}

/** A long foreign path that shares only its last segment, like another package's `utils.py`, is no match. */
function plausibleFiles({ finder, paths }: Repository, mention: string): readonly number[] {
  const { files, depth } = finder.find(mention);
  const foreign = depth === 1 &&
    /(site-packages|dist-packages|lib[\\/]python|node_modules|[\\/]rustc|\.cargo)/i.test(mention);
  return foreign ? files.filter((file) => !paths[file].includes("/")) : files;
}
