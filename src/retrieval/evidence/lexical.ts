// Evidence from shared words, for every file, from the index alone.
import { bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { countTerms } from "../../knowledge/terms.ts";
import { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

export function addLexical(
  sheet: SignalSheet,
  { paths, kinds }: Repository,
  queries: TaskQueries,
  { text, names }: FileMatches,
  metadata: Matches,
): void {
  const inPaths = new Matches(queries.terms);
  for (const path of paths) inPaths.add(countTerms(path.replace(/\.\w+$/, "")));
  const scores = {
    text: bm25(text, queries.whole),
    title: bm25(text, queries.title),
    prose: bm25(text, queries.prose),
    names: bm25(names, queries.whole),
    namesTitle: bm25(names, queries.title),
    path: bm25(inPaths, queries.title),
    pathWhole: bm25(inPaths, queries.whole),
    metadata: bm25(metadata, queries.title),
  };
  for (const [signal, column] of Object.entries(scores)) {
    sheet.setRelative(signal, column, (file) => kinds[file] === "source");
  }
  sheet.columns.set("titleCoverage", coverage(text, queries.title));
  const messages = queries.messages.map((message) => coverage(text, message));
  sheet.columns.set(
    "messageWords",
    sheet.column("text").map((_, file) => Math.max(0, ...messages.map((shares) => shares[file])) ** 3),
  );
}

/** The share of a query's information that each document holds, words that none has aside. */
function coverage(matches: Matches, query: Query): Float64Array {
  const held = new Float64Array(matches.lengths.length);
  let total = 0;
  for (const term of query.keys()) {
    const documents = matches.documentsWith(term);
    if (documents.length === 0) continue;
    const worth = inverseFrequency(matches, term);
    total += worth;
    for (const document of documents) held[document] += worth;
  }
  return held.map((worth) => worth / (total || 1));
}
