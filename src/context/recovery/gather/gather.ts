// Shares a recovery's tokens among its requests, the most urgent first, and says what came of each.
import type { ContextRequest, RequestOutcome } from "../../../core/recovery-events.ts";
import type { Pin } from "../../../retrieval/pins.ts";
import type { RetrievalResult } from "../../../retrieval/types.ts";
import { showsSpan } from "../../../retrieval/widen.ts";
import { excerptOf } from "./excerpt.ts";
import type { Located } from "./locate.ts";

export interface Need {
  readonly request: ContextRequest;
  readonly located: Located;
}

export interface Gathered extends Need {
  /** What is shown for it. */
  readonly pins: readonly Pin[];
  readonly isPartial: boolean;
}

/** A file's heading and its gap marks. */
const FILE_TOKENS = 20;
/** Each takes up to this many times an even share of what is left, so that the first get most. */
const HEAD_START = 1.3;

export function gather(needs: readonly Need[], allowance: number, shown: RetrievalResult): Gathered[] {
  let left = allowance;
  let waiting = needs.reduce((sum, { located }) => sum + located.places.length, 0);
  return needs.map((need) => {
    const reason = `asked for: ${need.request.target}`;
    const excerpts = need.located.places.map((place) => {
      const excerpt = excerptOf(place, Math.min(left, left * HEAD_START / waiting--) - FILE_TOKENS, shown);
      if (excerpt.tokens > 0) left -= excerpt.tokens + FILE_TOKENS;
      return { ...excerpt, path: place.source.path };
    });
    return {
      ...need,
      pins: excerpts.flatMap(({ path, spans }) => spans.map((span) => ({ path, span, reason }))),
      isPartial: excerpts.some(({ isPartial }) => isPartial),
    };
  });
}

/** Judged by what the context holds afterwards, not by what was meant to go in. */
export function requestOutcome(gathered: Gathered, before: RetrievalResult, after: RetrievalResult): RequestOutcome {
  const { request, located: { places, detail }, pins, isPartial } = gathered;
  const pathsOf = (chosen: readonly Pin[]): string[] => [...new Set(chosen.map(({ path }) => path))];
  const added = pins.filter(({ path, span }) => showsSpan(after, path, span!) && !showsSpan(before, path, span!));
  if (added.length > 0) {
    const extent = isPartial ? "; too large to show whole, so its relevant parts and outline" : "";
    return { ...request, status: "recovered", files: pathsOf(added), detail: detail + extent };
  }
  if (places.length === 0) return { ...request, status: "not_found", files: [], detail };
  const files = places.map(({ source }) => source.path);
  return pins.length > 0 && !isPartial && pins.every(({ path, span }) => showsSpan(before, path, span!))
    ? { ...request, status: "already_shown", files, detail: `${files.join(", ")} is in the context already` }
    : { ...request, status: "no_room", files, detail: `the window has no room for more of ${files.join(", ")}` };
}

/** The tokens of the lines that are shown now and were not before. */
export function tokensAdded(gathered: readonly Gathered[], before: RetrievalResult, after: RetrievalResult): number {
  const sources = new Map(gathered.flatMap(({ located }) => located.places.map(({ source }) => [source.path, source])));
  let tokens = 0;
  for (const [path, { lineTokens }] of sources) {
    const isNew = (line: number): boolean =>
      showsSpan(after, path, [line, line]) && !showsSpan(before, path, [line, line]);
    lineTokens.forEach((count, index) => tokens += isNew(index + 1) ? count : 0);
  }
  return tokens;
}
