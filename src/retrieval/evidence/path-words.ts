// Evidence from the words of a file's path.
import { memoize } from "../../core/maps.ts";
import { bm25, type Query, rarityAmong } from "../../knowledge/bm25.ts";
import { countTerms, termsOfWord } from "../../knowledge/terms.ts";
import { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

const MIN_PREFIX = 4;

export function addPathWords(sheet: SignalSheet, { paths, isSource }: Repository, queries: TaskQueries): void {
  const [folders, names] = [new Matches(queries.terms), new Matches(queries.terms)];
  const termsOf = memoize(countTerms);
  for (const path of paths) {
    const nameStart = path.lastIndexOf("/") + 1;
    const extension = path.lastIndexOf(".");
    folders.add(termsOf(path.slice(0, nameStart)));
    names.add(termsOf(path.slice(nameStart, extension > nameStart ? extension : undefined)));
  }
  sheet.setRelative("folder", bm25(folders, queries.whole), isSource);
  sheet.setRelative("folderInTitle", bm25(folders, queries.title), isSource);
  sheet.setRelative("fileName", bm25(names, queries.prose), isSource);
  sheet.setRelative("fileNameInTitle", bm25(names, queries.title), isSource);
}

/** A file named after a word of the task, such as `duration.js` for "Duration rounds wrongly", by how rare the word is. */
export function addNamesakes(
  sheet: SignalSheet,
  { kinds, isSource, sourcesNamed }: Repository,
  { title }: TaskAnalysis,
  queries: TaskQueries,
  inFiles: Matches,
): void {
  const sources = kinds.filter((kind) => kind === "source").length;
  const titleWords = title.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  const isStartOf = (long: string, short: string): boolean => short.length >= MIN_PREFIX && long.startsWith(short);
  for (const [name, files] of sourcesNamed) {
    const term = termsOfWord(name).at(-1) ?? 0;
    const credit = (signal: string, query: Query): void => {
      if (!query.has(term)) return;
      const rarity = rarityAmong(sources, inFiles.documentsWith(term).filter(isSource).length) / Math.log(1 + sources);
      for (const file of files) sheet.add(signal, file, rarity * query.get(term)!, "is named after a word of the task");
    };
    credit("namesake", queries.whole);
    credit("namesakeInTitle", queries.title);
    if (queries.title.has(term) || !titleWords.some((word) => isStartOf(word, name) || isStartOf(name, word))) continue;
    for (const file of files) sheet.add("nearNamesake", file, 1 / files.length, "is named like a word of the task");
  }
}

/** A module that the task names as code does, such as `db.models.query` or `sync::mpsc`. */
export function addNamedModules(sheet: SignalSheet, { paths, sourcesNamed }: Repository, task: TaskAnalysis): void {
  for (const { name, inProse } of task.mentions) {
    const [owner, member] = name.toLowerCase().replaceAll("_", "").split(".");
    if (member === undefined) continue;
    const files = (sourcesNamed.get(member) ?? []).filter((file) =>
      `/${paths[file].toLowerCase().replace(/[_-]/g, "")}`.includes(`/${owner}/${member}`)
    );
    for (const file of files) {
      sheet.raise("moduleNamed", file, (inProse ? 1 : 0.5) / files.length, `is the module ${name}`);
    }
  }
}
