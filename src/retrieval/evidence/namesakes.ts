// Evidence from what a file is named after.
import { rarityAmong } from "../../knowledge/bm25.ts";
import { termsOfWord } from "../../knowledge/terms.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

const MIN_PREFIX = 4;

/**
 * A file named after a word of the task, such as `duration.js` for "Duration rounds wrongly", by how rare the word is.
 * Less surely, one whose name begins a word of the title or begins with one, as `config.py` for "configuration".
 */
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
    if (queries.whole.has(term)) {
      const rarity = rarityAmong(sources, inFiles.documentsWith(term).filter(isSource).length) / Math.log(1 + sources);
      const worth = rarity * queries.whole.get(term)!;
      for (const file of files) sheet.add("namesake", file, worth, "is named after a word of the task");
    }
    if (queries.title.has(term) || !titleWords.some((word) => isStartOf(word, name) || isStartOf(name, word))) continue;
    for (const file of files) sheet.add("nearNamesake", file, 1 / files.length, "is named like a word of the task");
  }
}
