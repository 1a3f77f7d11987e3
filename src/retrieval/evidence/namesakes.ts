// Evidence from what a file is named after.
import { type Query, rarityAmong } from "../../knowledge/bm25.ts";
import { termsOfWord } from "../../knowledge/terms.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

/** A file named after a word of the task, such as `duration.js` for "Duration rounds wrongly", by how rare the word is. */
export function addNamesakes(
  sheet: SignalSheet,
  { kinds, isSource, sourcesNamed }: Repository,
  query: Query,
  inFiles: Matches,
): void {
  const sources = kinds.filter((kind) => kind === "source").length;
  for (const [name, files] of sourcesNamed) {
    const term = termsOfWord(name).at(-1);
    if (term === undefined || !query.has(term)) continue;
    const holding = inFiles.documentsWith(term).filter(isSource).length;
    const rarity = rarityAmong(sources, holding) / Math.log(1 + sources);
    for (const file of files) {
      sheet.add("namesake", file, rarity * query.get(term)!, "is named after a word of the task");
    }
  }
}
