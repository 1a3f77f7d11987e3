import type { Matches } from "./vectors.ts";

/** Each term's weight. */
export type Query = ReadonlyMap<number, number>;

/** How soon more of one term stops counting. */
const K1 = 1.2;

export interface Bm25Options {
  /** How much length counts against a document, from 0 to 1. */
  readonly b?: number;
  /** Rarity from another collection, for documents too few or too alike to tell it. */
  readonly idf?: (term: number) => number;
}

export function inverseFrequency(matches: Matches, term: number): number {
  return rarityAmong(matches.lengths.length, (matches.postings.get(term)?.length ?? 0) / 2);
}

/** The inverse frequency of a term that `holding` of so many documents hold. */
export function rarityAmong(documents: number, holding: number): number {
  return Math.log(1 + (documents - holding + 0.5) / (holding + 0.5));
}

/** The BM25 score of every document. */
export function bm25(matches: Matches, query: Query, { b = 0.75, idf }: Bm25Options = {}): Float64Array {
  const { lengths } = matches;
  const meanLength = matches.totalLength / lengths.length || 1;
  const scores = new Float64Array(lengths.length);
  for (const [term, weight] of query) {
    const postings = matches.postings.get(term) ?? [];
    const worth = weight * (idf?.(term) ?? inverseFrequency(matches, term)) * (K1 + 1);
    for (let i = 0; i < postings.length; i += 2) {
      const count = postings[i + 1];
      scores[postings[i]] += worth * count / (count + K1 * (1 - b + b * lengths[postings[i]] / meanLength));
    }
  }
  return scores;
}

/** The numbers of the `count` best documents that score above zero, best first. */
export function bestOf(scores: ArrayLike<number>, count: number, admit?: (document: number) => boolean): number[] {
  const best: number[] = [];
  const trim = (): number[] => (best.sort((a, b) => scores[b] - scores[a] || a - b).splice(count), best);
  for (let i = 0, floor = 0; i < scores.length; i++) {
    if (!(scores[i] > floor) || admit?.(i) === false) continue;
    // Few are wanted of many, and one that does not beat the last of those so far cannot be among them.
    if (best.push(i) > 2 * count) floor = scores[trim()[count - 1]];
  }
  return trim();
}
