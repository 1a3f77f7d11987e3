// Finds where a SEARCH text stands in a file.
import { isBlank, widthOf } from "../text/indentation.ts";

export interface Match {
  /** The file's line for each SEARCH line; undefined for a blank one that the file lacks. */
  readonly positions: readonly (number | undefined)[];
  /** 0-based, the end exclusive. */
  readonly start: number;
  readonly end: number;
  readonly exact: boolean;
}

/** Every match of the strictest kind that has any: exact, then apart from spacing, then apart from blank lines. */
export function findMatches(lines: readonly string[], search: readonly string[]): Match[] {
  const asMatch = (start: number, exact: boolean): Match => (
    { positions: search.map((_, at) => start + at), start, end: start + search.length, exact }
  );
  const exact = occurrences(lines, search);
  if (exact.length > 0) return exact.map((start) => asMatch(start, true));
  if (search.every(isBlank)) return [];
  const [keys, searchKeys] = [lines.map(withoutSpacing), search.map(withoutSpacing)];
  const loose = occurrences(keys, searchKeys);
  return loose.length > 0 ? loose.map((start) => asMatch(start, false)) : matchesAcrossBlanks(keys, searchKeys);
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

function matchesAcrossBlanks(keys: readonly string[], search: readonly string[]): Match[] {
  const filled = [...keys.keys()].filter((at) => keys[at] !== "");
  return occurrences(filled.map((at) => keys[at]), search.filter(Boolean)).map((first) => {
    let next = first;
    let end = filled[first];
    const positions = search.map((key) => {
      if (key !== "") end = filled[next++];
      else if (keys[end] !== "") return undefined;
      return end++;
    });
    return { positions, start: filled[first], end, exact: false };
  });
}

export interface Fragment {
  readonly line: number;
  readonly column: number;
}

/** Where a one-line SEARCH stands as part of a longer line, without cutting a word, a number or an operator. */
export function findFragments(lines: readonly string[], search: readonly string[]): Fragment[] {
  const text = search.length === 1 ? search[0].trim() : "";
  if (text === "") return [];
  // An indented SEARCH claims to start its line, so a comment that quotes it is no match.
  const startsLine = widthOf(search[0]) > 1;
  const fragments: Fragment[] = [];
  for (const [line, whole] of lines.entries()) {
    for (let column = whole.indexOf(text); column >= 0; column = whole.indexOf(text, column + 1)) {
      if (startsLine && !isBlank(whole.slice(0, column))) break;
      if (!cutsToken(whole, column) && !cutsToken(whole, column + text.length)) fragments.push({ line, column });
    }
  }
  return fragments;
}

const INSIDE_TOKEN =
  /(?<=[\p{L}\p{N}_$])[\p{L}\p{N}_$]|(?<=\d)\.\d|(?<=\d\.)\d|(?<=[-+*/%<>=!&|^])=|(?<=([-+*&|=]))\1/uy;

function cutsToken(line: string, column: number): boolean {
  INSIDE_TOKEN.lastIndex = column;
  return INSIDE_TOKEN.test(line);
}

export function occursIn(lines: readonly string[], search: readonly string[]): boolean {
  return findMatches(lines, search).length > 0 || findFragments(lines, search).length > 0;
}
