// Tells a need that was raised before, in whatever words: by the words it shares, and by what it leads to.
import { posix } from "node:path";
import type { ContextRequest } from "../../core/recovery-events.ts";
import type { Span } from "../../retrieval/types.ts";
import type { Gathered, Need } from "./gather/gather.ts";
import { bestScore } from "./gather/locate.ts";
import type { Hit } from "./gather/search.ts";
import { codeNamesIn, contentTerms, synonymsOf } from "./words.ts";

/** Two needs that have this share of their words in common are one. */
const SAME_WORDS = 0.7;
/** So are two where the earlier one's answer scores this share of the best new answer, */
const SAME_ANSWER = 0.9;
/** less this much if all of the new one's words were in the earlier one. */
const SHARED_WORDS_CREDIT = 0.6;

export function isRepeat(need: Need, earlier: readonly Gathered[]): boolean {
  // To see a thing in use is another need than to see the thing.
  const isExample = ({ request }: Need): boolean => request.kind === "example";
  return earlier.some((other) => isExample(other) === isExample(need) && isSame(need, other));
}

function isSame({ request, located: { places, hits, byWords } }: Need, earlier: Gathered): boolean {
  if (request.target === earlier.request.target) return true;
  if (spellsOutFile(request, earlier)) return true;
  const isPinned = ({ source }: Hit, [start, end]: Span): boolean =>
    earlier.pins.some(({ path, span }) => path === source.path && span![0] <= start && end <= span![1]);
  // Two names or paths can be much alike and yet stand for different things.
  if (!byWords && places.length > 0) return places.every((place) => isPinned(place, place.whole!));
  if (request.kind === "file" && earlier.request.kind === "file") return false;

  const [now, before] = [contentTerms(request.target), contentTerms(earlier.request.target)];
  const shared = now.filter((term) => [term, ...synonymsOf(term)].some((one) => before.includes(one))).length;
  if (2 * shared >= SAME_WORDS * (now.length + before.length || 1)) return true;
  // One word leads almost anywhere.
  if (now.length < 2) return false;
  const scores = hits.flatMap((hit) => hit.passages.find(({ span }) => isPinned(hit, span))?.score ?? []);
  const answered = places.length > 0 ? Math.max(0, ...scores) / bestScore(places[0]) : 0;
  return answered + SHARED_WORDS_CREDIT * shared / now.length >= SAME_ANSWER;
}

/** "How a price is rounded up", after all of `round_price.py` was shown. Naming other code makes it a new need. */
function spellsOutFile({ kind, target }: ContextRequest, { request, pins, isPartial }: Gathered): boolean {
  if (kind !== "concept" || !/\s/.test(target) || request.kind !== "file" || isPartial) return false;
  const partsOf = (name: string): number[] => contentTerms(name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " "));
  const [said, named] = [contentTerms(target), codeNamesIn(target).flatMap(partsOf)];
  return pins.some(({ path }) => {
    const name = partsOf(posix.parse(path).name);
    return name.length > 1 && name.every((term) => said.includes(term)) && named.every((term) => name.includes(term));
  });
}
