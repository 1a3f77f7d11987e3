// Finds where a SEARCH text stands in a file.
import { isBlank, widthOf } from "../text/indentation.ts";
import { findRespelt, hasTypography, isRespelt, plainKey, type Span } from "../text/typography.ts";
import { asQuoted, findRedacted, hasRedaction } from "./redactions.ts";

export interface Match {
  /** The file's line for each SEARCH line; undefined for a blank one that the file lacks. */
  readonly positions: readonly (number | undefined)[];
  /** 0-based, the end exclusive. */
  readonly start: number;
  readonly end: number;
  readonly kind: MatchKind;
}

/** Exact, or what had to be overlooked. */
export type MatchKind = "exact" | "spacing" | "typography";

/** Every match of the strictest kind that has any: exact, then apart from spacing, blank lines, and typography. */
export function findMatches(real: readonly string[], search: readonly string[]): Match[] {
  const matches = findAsWritten(real, search);
  return matches.length > 0 || !search.some(hasRedaction) ? matches : findAsWritten(asQuoted(real, search), search);
}

function findAsWritten(lines: readonly string[], search: readonly string[]): Match[] {
  const exact = occurrences(lines, search);
  if (exact.length > 0) return exact.map((start) => matchAt(start, search.length, "exact"));
  if (search.every(isBlank)) return [];
  const loose = matchesOfKeys(lines.map(withoutSpacing), search.map(withoutSpacing), "spacing", () => true);
  if (loose.length > 0 || ![...search, ...lines].some(hasTypography)) return loose;
  const fits = ({ positions }: Match): boolean =>
    positions.every((real, at) => real === undefined || isCopyOf(lines[real], search[at]));
  return matchesOfKeys(lines.map(plainKey), search.map(plainKey), "typography", fits);
}

export function matchAt(start: number, length: number, kind: MatchKind): Match {
  return { positions: Array.from({ length }, (_, at) => start + at), start, end: start + length, kind };
}

/** Whether two lines differ in no more than spacing and typography. */
export function isCopyOf(real: string, written: string): boolean {
  return isRespelt(real.trim(), written.trim()) || isRespelt(withoutSpacing(real), withoutSpacing(written));
}

function matchesOfKeys(
  keys: readonly string[],
  search: readonly string[],
  kind: MatchKind,
  fits: (match: Match) => boolean,
): Match[] {
  if (search.every(isBlank)) return [];
  const adjoining = occurrences(keys, search).map((start) => matchAt(start, search.length, kind)).filter(fits);
  return adjoining.length > 0 ? adjoining : matchesAcrossBlanks(keys, search, kind).filter(fits);
}

/** Spacing inside quotes is content, so it has to agree. */
export function withoutSpacing(line: string): string {
  return line.trim().replace(/("[^"]*"|'[^']*')|\s+/g, (_, quoted?: string) => quoted ?? " ");
}

function occurrences(lines: readonly string[], search: readonly string[]): number[] {
  const starts: number[] = [];
  for (let start = 0; start + search.length <= lines.length; start++) {
    if (search.every((line, at) => lines[start + at] === line)) starts.push(start);
  }
  return starts;
}

function matchesAcrossBlanks(keys: readonly string[], search: readonly string[], kind: MatchKind): Match[] {
  const filled = [...keys.keys()].filter((at) => keys[at] !== "");
  return occurrences(filled.map((at) => keys[at]), search.filter(Boolean)).map((first) => {
    let next = first;
    let end = filled[first];
    const positions = search.map((key) => {
      if (key !== "") end = filled[next++];
      else if (keys[end] !== "") return undefined;
      return end++;
    });
    return { positions, start: filled[first], end, kind };
  });
}

export interface Fragment {
  readonly line: number;
  readonly column: number;
  /** As the file spells it. */
  readonly text: string;
}

/**
 * Where a one-line SEARCH stands as part of a longer line, without cutting a word, a number or an operator: exactly,
 * or else apart from typography.
 */
export function findFragments(lines: readonly string[], search: readonly string[]): Fragment[] {
  const wanted = search.length === 1 ? search[0].trim() : "";
  if (wanted === "") return [];
  // An indented SEARCH claims to start its line, so a comment that quotes it is no match.
  const startsLine = widthOf(search[0]) > 1;
  const fragmentsBy = (find: (whole: string, part: string) => Span[]): Fragment[] =>
    lines.flatMap((whole, line) =>
      find(whole, wanted)
        .filter(([start]) => !startsLine || isBlank(whole.slice(0, start)))
        .filter((span) => !span.some((column) => cutsToken(whole, column)))
        .map(([column, end]) => ({ line, column, text: whole.slice(column, end) }))
    );
  const exact = fragmentsBy(findExactly);
  return exact.length > 0 ? exact : fragmentsBy(hasRedaction(wanted) ? findRedacted : findRespelt);
}

function findExactly(whole: string, part: string): Span[] {
  const spans: Span[] = [];
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) spans.push([at, at + part.length]);
  return spans;
}

const INSIDE_TOKEN =
  /(?<=[\p{L}\p{N}_$])[\p{L}\p{N}_$]|(?<=\d)\.\d|(?<=\d\.)\d|(?<=[-+*/%<>=!&|^])=|(?<=([-+*&|=]))\1/uy;

function cutsToken(line: string, column: number): boolean {
  INSIDE_TOKEN.lastIndex = column;
  return INSIDE_TOKEN.test(line);
}

/** The ways in which a SEARCH may stand in a text, from the closest to the loosest. */
export const FITS = ["exact", "spacing", "fragment", "typography", "respelt fragment"] as const;
export type Fit = typeof FITS[number];

export function closestFit(lines: readonly string[], search: readonly string[]): Fit | undefined {
  const whole = findMatches(lines, search).at(0)?.kind;
  if (whole && whole !== "typography") return whole;
  const fragment = findFragments(lines, search).at(0);
  if (fragment && fragment.text === search[0].trim()) return "fragment";
  return whole ?? (fragment && "respelt fragment");
}

export function occursIn(lines: readonly string[], search: readonly string[]): boolean {
  return closestFit(lines, search) !== undefined;
}
