// Evidence from what the task names outright: definitions, paths, modules and stack frames.
import { posix } from "node:path";
import { PathFinder } from "../../knowledge/paths.ts";
import { definedNameTerm, termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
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

export function addDefinedNames(sheet: SignalSheet, { kinds }: Repository, task: TaskAnalysis, names: Matches): void {
  for (const { name, asCode, inTitle, inProse } of task.mentions) {
    const definers = names.documentsWith(definedNameTerm(name));
    const inSource = definers.filter((file) => kinds[file] === "source").length;
    for (const file of definers) {
      const worth = (asCode ? 1 : PLAIN_WORD_WORTH) / (kinds[file] === "source" ? inSource : definers.length);
      sheet.add(inProse ? "definesNamed" : "definesUsed", file, worth, `defines ${name}, named in the task`);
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
  for (const mention of task.paths) {
    if (inTraces.has(mention.split(/[\\/]/).at(-1)!)) continue;
    const files = plausibleFiles(repository, mention);
    for (const file of files) raise(sheet, "pathNamed", file, 1 / files.length, `the task names ${mention}`);
  }

  const { paths, kinds } = repository;
  const modules = new PathFinder(
    paths.map((path, i) => kinds[i] === "document" ? "" : path.replace(/(\/(__init__|mod|index))?\.\w+$/, "")),
  );
  for (const module of task.modules) {
    const segments = module.split("/");
    for (let length = segments.length; length >= 2; length--) {
      const { files, depth } = modules.find(segments.slice(0, length).join("/"));
      if (depth < 2) continue;
      for (const file of files) raise(sheet, "moduleNamed", file, 1 / files.length, `the task names its module`);
      break;
    }
  }
}

/** A file named after a word of the title, such as `duration.js` for "Duration rounds wrongly". */
export function addNamesakes(
  sheet: SignalSheet,
  { paths, kinds }: Repository,
  title: ReadonlyMap<number, number>,
  task: TaskAnalysis,
): void {
  const prose = new Set(wordsOf(task.prose).map((word) => termsOfWord(word).at(-1)));
  const sources = paths.flatMap((path, file) =>
    kinds[file] === "source" ? [{ file, term: termsOfWord(subjectName(path)).at(-1) }] : []
  );
  for (const [term, namesakes] of Map.groupBy(sources, ({ term }) => term)) {
    if (term === undefined) continue;
    for (const { file } of namesakes) {
      if (title.has(term)) sheet.add("namesakeInTitle", file, 1 / Math.sqrt(namesakes.length));
      if (prose.has(term)) sheet.add("namesakeInProse", file, 1 / Math.sqrt(namesakes.length));
    }
  }
}

export function placeFrames(repository: Repository, task: TaskAnalysis): PlacedFrame[] {
  let depth = 0;
  return task.frames.flatMap((frame) => {
    const files = plausibleFiles(repository, frame.path);
    const closeness = 1 / (1 + depth) / files.length;
    if (files.some((file) => repository.kinds[file] === "source")) depth++;
    return files.map((file) => ({ ...frame, file, closeness }));
  });
}

export function addFrames(sheet: SignalSheet, frames: readonly PlacedFrame[]): void {
  for (const { file, closeness, line, name } of frames) {
    const where = `${name ? `${name}, ` : ""}${line ? `line ${line}` : "no line"}`;
    raise(sheet, "inTrace", file, Math.sqrt(closeness), `the task points into it (${where})`);
  }
}

/** A long foreign path that shares only its last segment, like another package's `utils.py`, is no match. */
function plausibleFiles({ finder, paths }: Repository, mention: string): readonly number[] {
  const { files, depth } = finder.find(mention);
  const foreign = depth === 1 &&
    /(site-packages|dist-packages|lib[\\/]python|node_modules|[\\/]rustc|\.cargo)/i.test(mention);
  return foreign ? files.filter((file) => !paths[file].includes("/")) : files;
}

function raise(sheet: SignalSheet, signal: string, file: number, to: number, words: string): void {
  const shortfall = to - sheet.column(signal)[file];
  if (shortfall > 0) sheet.add(signal, file, shortfall, words);
}
