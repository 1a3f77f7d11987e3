// Tells a need that was raised before, in whatever words: by the words it shares, or by what it leads to.
import type { ContextRequest } from "../core/recovery-events.ts";
import type { Pin } from "../retrieval/pins.ts";
import { contentTerms, synonymsOf } from "./feedback/words.ts";
import { bestScore, type Located } from "./gather/locate.ts";
import type { Hit } from "./gather/search.ts";

export interface EarlierNeed {
  readonly request: ContextRequest;
  /** What was shown for it. */
  readonly pins: readonly Pin[];
}

export const REPEAT = {
  /** The share of their words that two needs have in common. */
  sharedWords: 0.7,
  /** What was shown for an earlier need answers the new one this well, compared with the best that is not shown. */
  answers: 0.9,
};

export function findRepeat(
  request: ContextRequest,
  located: Located,
  earlier: readonly EarlierNeed[],
): EarlierNeed | undefined {
  const comparable = earlier.filter((need) => (need.request.kind === "example") === (request.kind === "example"));
  return comparable.find((need) => isSameWording(request, need.request) || leadsTo(located, need.pins));
}

function isSameWording(a: ContextRequest, b: ContextRequest): boolean {
  if (a.kind === "file" && b.kind === "file") return a.target === b.target;
  return sharedWords(a.target, b.target) >= REPEAT.sharedWords;
}

function sharedWords(a: string, b: string): number {
  const [first, second] = [contentTerms(a), contentTerms(b)];
  const shared = first.filter((term) => [term, ...synonymsOf(term)].some((one) => second.includes(one)));
  return 2 * shared.length / (first.length + second.length || 1);
}

function leadsTo({ places, hits }: Located, pins: readonly Pin[]): boolean {
  const isPinned = ({ source }: Hit, [start, end]: readonly [number, number]): boolean =>
    pins.some(({ path, span }) => path === source.path && span![0] <= start && end <= span![1]);
  if (places.length === 0) return false;
  if (places[0].whole) return places.every((place) => isPinned(place, place.whole!));
  const scores = hits.flatMap((hit) => hit.passages.find(({ span }) => isPinned(hit, span))?.score ?? []);
  return Math.max(0, ...scores) >= bestScore(places[0]) * REPEAT.answers;
}
