// How much of a place to show: all of it, or else its relevant passages and an outline.
import { type SourceFile, tokensOf } from "../../../knowledge/source-file.ts";
import { isFunction } from "../../../languages/types.ts";
import { headsOf } from "../../../retrieval/packing/selection.ts";
import type { RetrievalResult, Span } from "../../../retrieval/types.ts";
import { showsSpan } from "../../../retrieval/widen.ts";
import type { Place } from "./locate.ts";

export interface Excerpt {
  /** The most important first. */
  readonly spans: readonly Span[];
  /** The tokens of those lines that were not shown before. */
  readonly tokens: number;
  readonly isPartial: boolean;
}

/** A file this small comes whole, whatever part of it was asked for. */
const SMALL_FILE_TOKENS = 600;
/** A passage is worth showing with this share of the best one's score. */
const RELEVANT_SHARE = 0.6;
const OUTLINE_SHARE = 0.2;
const SPAN_TOKENS = 3;

export function excerptOf(place: Place, allowance: number, shown: RetrievalResult): Excerpt {
  const { source, passages, whole } = place;
  const spans: Span[] = [];
  let tokens = 0;
  const add = (wanted: readonly Span[], limit: number): boolean => {
    const fresh = wanted.filter(([start, end]) => !spans.some(([from, to]) => from <= start && end <= to));
    const cost = fresh.filter((span) => !showsSpan(shown, source.path, span))
      .reduce((sum, span) => sum + tokensOf(source, span) + SPAN_TOKENS, 0);
    if (tokens + cost > limit) return false;
    spans.push(...fresh);
    tokens += cost;
    return true;
  };
  const around = ([start, end]: Span): Span[] =>
    headsOf(source, source.definitions.findLastIndex(({ startLine, endLine }) => startLine <= start && end <= endLine));

  const fitsWhole = whole
    ? add([whole, ...around(whole)], allowance)
    : add([[1, source.lines.length]], Math.min(allowance, SMALL_FILE_TOKENS));
  if (fitsWhole) return { spans, tokens, isPartial: false };
  for (const { span, score, definition } of passages) {
    const limit = whole && spans.length > 0 ? allowance * (1 - OUTLINE_SHARE) : allowance;
    if (!whole && score < passages[0].score * RELEVANT_SHARE) break;
    // A long function is several passages, and makes most sense with all of them.
    [functionAround(source, definition), span].some((lines) => lines && add([lines, ...around(lines)], limit));
  }
  if (whole || spans.length === 0) {
    for (const { definition } of passages) add(headsOf(source, definition), allowance);
  }
  // One passage can outgrow a small window, and a file without definitions has no outline.
  if (spans.length === 0 && passages.length > 0) {
    const [start, end] = passages[0].span;
    let last = end;
    while (last >= start && !add([[start, last]], allowance)) last--;
  }
  return { spans, tokens, isPartial: whole !== undefined };
}

/** The outermost function that holds a definition, or is it. */
function functionAround({ definitions }: SourceFile, position: number): Span | undefined {
  let found: Span | undefined;
  for (let around = definitions[position]; around; around = definitions[around.parent]) {
    if (isFunction(around)) found = [around.startLine, around.endLine];
  }
  return found;
}
