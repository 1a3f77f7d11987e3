// Evidence from shared words, for every file, from the index alone.
import { memoize } from "../../core/maps.ts";
import { bm25, inverseFrequency } from "../../knowledge/bm25.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { countTerms } from "../../knowledge/terms.ts";
import { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

export function addLexical(
  sheet: SignalSheet,
  { paths, isSource }: Repository,
  queries: TaskQueries,
  { text, names, metadata, commits }: FileMatches & { metadata: Matches; commits: Matches },
): void {
  const folders = new Matches(queries.terms);
  const termsOfFolder = memoize(countTerms);
  for (const path of paths) folders.add(termsOfFolder(path.slice(0, path.lastIndexOf("/") + 1)));
  // Words like "crash" and "support" are rare in code but common in talk about it, which commit messages show.
  const idf = (term: number): number => inverseFrequency(text, term) * inverseFrequency(commits, term);
  const scores = {
    text: bm25(text, queries.whole),
    title: bm25(text, queries.title, { idf }),
    opening: bm25(text, queries.opening),
    identifiers: bm25(text, queries.identifiers),
    names: bm25(names, queries.prose),
    folder: bm25(folders, queries.whole),
    metadata: bm25(metadata, queries.title),
  };
  for (const [signal, column] of Object.entries(scores)) sheet.setRelative(signal, column, isSource);
}
