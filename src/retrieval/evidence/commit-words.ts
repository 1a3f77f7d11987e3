// Evidence from all that commits have said of a file: their words are a user's more often than the code's are.
import { inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

/** A word in more commits says next to nothing of any file. */
const MAX_COMMITS = 400;

/** Each word lends a file its share of the commits that use the word. */
export function addCommitWords(
  sheet: SignalSheet,
  { paths, isSource, sourcesChangedBy }: Repository,
  query: Query,
  messages: Matches,
): void {
  const scores = new Float64Array(paths.length);
  for (const [term, weight] of query) {
    const commits = messages.documentsWith(term);
    if (commits.length > MAX_COMMITS) continue;
    const worth = weight * inverseFrequency(messages, term) / (commits.length + 2);
    for (const files of commits.map(sourcesChangedBy)) {
      for (const file of files) scores[file] += worth / Math.sqrt(files.length);
    }
  }
  sheet.setRelative("commitWords", scores, isSource);
}
