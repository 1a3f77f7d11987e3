// Evidence from shared words, for every file, from the index alone.
import { memoize } from "../../core/maps.ts";
import { bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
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
    home: homeOf(text, queries.whole, isSource),
  };
  for (const [signal, column] of Object.entries(scores)) sheet.setRelative(signal, column, isSource);
}

/** A word is at home in the file that has most of its uses, however many. BM25 stops counting after a few. */
function homeOf(text: Matches, query: Query, counts: (file: number) => boolean): Float64Array {
  const scores = new Float64Array(text.lengths.length);
  for (const [term, weight] of query) {
    const found = text.postings.get(term) ?? [];
    let uses = 2;
    for (let i = 0; i < found.length; i += 2) if (counts(found[i])) uses += found[i + 1];
    const worth = weight * inverseFrequency(text, term);
    for (let i = 0; i < found.length; i += 2) scores[found[i]] += worth * Math.sqrt(Math.min(1, found[i + 1] / uses));
  }
  return scores;
}
