// Evidence from shared words, for every file, from the index alone.
import { bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";
import type { TermWorth } from "./telling-words.ts";

export function addLexical(
  sheet: SignalSheet,
  { isSource }: Repository,
  queries: TaskQueries,
  { text, names, metadata, commits }: FileMatches & { metadata: Matches; commits: Matches },
  telling: TermWorth,
): void {
  // Words like "crash" and "support" are rare in code but common in talk about it, which commit messages show.
  const idf = (term: number): number => inverseFrequency(text, term) * inverseFrequency(commits, term);
  const scores = {
    text: bm25(text, queries.whole),
    title: bm25(text, queries.title, { idf }),
    opening: bm25(text, queries.opening),
    identifiers: bm25(text, queries.identifiers),
    names: bm25(names, queries.prose),
    metadata: bm25(metadata, queries.title),
    tellingTitle: bm25(text, queries.title, { idf: telling, b: 0.5 }),
    tellingProse: bm25(text, queries.prose, { idf: telling, b: 0.5 }),
    tellingText: bm25(text, queries.whole, { idf: telling }),
    titleInNames: bm25(names, queries.title, { idf: telling, b: 0.5 }),
    textInNames: bm25(names, queries.whole, { idf: telling, b: 0.5 }),
    homeOfTitle: homeOf(text, queries.title, telling, isSource),
    homeOfProse: homeOf(text, queries.prose, telling, isSource),
    homeOfText: homeOf(text, queries.whole, telling, isSource),
  };
  for (const [signal, column] of Object.entries(scores)) sheet.setRelative(signal, column, isSource);
  sheet.columns.set("titleCover", coverOf(text, queries.title, telling));
}

/** The share of a query's worth that each document holds, leaving out the terms that none holds. */
export function coverOf({ lengths, postings }: Matches, query: Query, worthOf: TermWorth): Float64Array {
  const cover = new Float64Array(lengths.length);
  let whole = 0;
  for (const term of query.keys()) {
    const found = postings.get(term) ?? [];
    const worth = found.length > 0 ? worthOf(term) : 0;
    whole += worth;
    for (let i = 0; i < found.length; i += 2) cover[found[i]] += worth;
  }
  return cover.map((worth) => worth / (whole || 1));
}

/** A word is at home in the file that has most of its uses, however many. BM25 stops counting after a few. */
function homeOf(
  { lengths, postings }: Matches,
  query: Query,
  worthOf: TermWorth,
  counts: (file: number) => boolean,
): Float64Array {
  const scores = new Float64Array(lengths.length);
  for (const [term, weight] of query) {
    const found = postings.get(term) ?? [];
    let uses = 2;
    for (let i = 0; i < found.length; i += 2) if (counts(found[i])) uses += found[i + 1];
    const worth = weight * worthOf(term);
    for (let i = 0; i < found.length; i += 2) scores[found[i]] += worth * Math.sqrt(Math.min(1, found[i + 1] / uses));
  }
  return scores;
}
