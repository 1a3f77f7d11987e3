import { abridge, MAX_QUOTED_LINES, quoteLines } from "../refusal.ts";
import { isBlank } from "../text/indentation.ts";
import { withoutSpacing } from "./matching.ts";

const MAX_COMPARED_LINES: number = 30;

/** Tells a model whose SEARCH is not in the file which of its lines is wrong, and what stands there instead. */
export function describeMiss(path: string, lines: readonly string[], search: readonly string[]): string {
  if (lines.length === 0) return `${path} is empty. Leave SEARCH empty to fill it.`;
  const start = nearestStart(lines, search.slice(0, MAX_COMPARED_LINES));
  const known = new Set(lines.map(withoutSpacing));
  const wrong = search.findIndex((line) => !isBlank(line) && !known.has(withoutSpacing(line)));
  const firstShown = search.length > MAX_QUOTED_LINES ? start + Math.max(0, wrong - MAX_QUOTED_LINES / 2) : start - 1;
  const from = Math.max(0, Math.min(firstShown, lines.length - 1));
  const shown = lines.slice(from, from + Math.min(search.length + 2, MAX_QUOTED_LINES));
  return [
    wrong < 0
      ? `The SEARCH lines do not follow one another in ${path}.`
      : `This SEARCH line is not in ${path}: ${abridge(search[wrong].trim())}`,
    `Copy SEARCH exactly from the file. The nearest real lines (${from + 1}-${from + shown.length}):`,
    quoteLines(shown),
  ].join("\n");
}

function nearestStart(lines: readonly string[], search: readonly string[]): number {
  const [lineTokens, searchTokens] = [lines.map(tokensOf), search.map(tokensOf)];
  let best = { start: 0, score: 0 };
  for (let start = 0; start < lines.length; start++) {
    const score = searchTokens.reduce((sum, tokens, at) => sum + similarity(tokens, lineTokens[start + at]), 0);
    if (score > best.score) best = { start, score };
  }
  return best.start;
}

function tokensOf(line: string): Set<string> {
  return new Set(abridge(line).match(/\w+|\S/g));
}

function similarity(a: ReadonlySet<string>, b: ReadonlySet<string> | undefined): number {
  let shared = 0;
  for (const token of a) if (b?.has(token)) shared++;
  return shared && 2 * shared / (a.size + b!.size);
}
