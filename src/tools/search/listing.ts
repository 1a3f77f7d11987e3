// Lines of files, in as few tokens as still tell where they are.
import { compareText, plural } from "../../core/text.ts";
import { countTokens } from "../../core/tokens.ts";
import { rankOf } from "./corpus.ts";

export interface Hit {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  /** Where in the text the match begins. */
  readonly column?: number;
}

export interface Listing {
  readonly lines: readonly string[];
  readonly tokens: number;
  /** The hits that had no room. */
  readonly rest: readonly Hit[];
}

const MAX_WIDTH: number = 140;
const MIN_LINES_PER_FILE: number = 3;
const TOKENS_PER_LINE: number = 16;

export function sourceFirst(paths: readonly string[]): string[] {
  return paths.map((path) => ({ path, rank: rankOf(path) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.path, b.path)).map(({ path }) => path);
}

/** Keeps the order of the files. Where not all lines fit, no one file takes the room of the others. */
export function listHits(hits: readonly Hit[], room: number): Listing {
  const files = [...Map.groupBy(hits, ({ path }) => path).values()];
  const all = fill(files, Infinity, room);
  if (all.rest.length === 0) return all;
  return fill(files, Math.max(MIN_LINES_PER_FILE, Math.floor(room / TOKENS_PER_LINE / files.length)), room);
}

function fill(files: readonly Hit[][], perFile: number, room: number): Listing {
  const lines: string[] = [];
  const shown = new Set<Hit>();
  let tokens = 0;
  for (const hits of files) {
    const taken: Hit[] = [];
    for (const hit of hits.slice(0, perFile)) {
      const cost = countTokens(`${taken.length === 0 ? `${hit.path}\n` : ""}${numbered(hit)}\n`);
      if (tokens + cost > room) break;
      tokens += cost;
      taken.push(hit);
      shown.add(hit);
    }
    if (taken.length === 0) break;
    const { path } = taken.sort((a, b) => a.line - b.line)[0];
    lines.push(...taken.length === 1 ? [`${path}:${numbered(taken[0]).trimStart()}`] : [path, ...taken.map(numbered)]);
  }
  return { lines, tokens, rest: files.flat().filter((hit) => !shown.has(hit)) };
}

function numbered({ line, text, column = 0 }: Hit): string {
  const trimmed = text.trim();
  if (trimmed.length <= MAX_WIDTH) return ` ${line}: ${trimmed}`;
  const indent = text.length - text.trimStart().length;
  const start = Math.min(Math.max(0, column - indent - MAX_WIDTH / 2), trimmed.length - MAX_WIDTH);
  const end = start + MAX_WIDTH;
  // No word is cut, since the start of a key would no longer be known for one.
  let part = trimmed.slice(start, end);
  if (start > 0) part = `…${part.replace(/^[\w+/=-]+/, "")}`;
  if (end < trimmed.length) part = `${part.replace(/[\w+/=-]+$/, "")}…`;
  return ` ${line}: ${part.toWellFormed()}`;
}

/** As in "12 lines in 3 files". */
export function tally(hits: readonly Hit[], noun: string = "line"): string {
  return `${plural(hits.length, noun)} in ${plural(new Set(hits.map(({ path }) => path)).size, "file")}`;
}
