// A tiny model may add case after case until its reply is cut off. Those that it finished still make a test.
import { indentOf } from "../../../edits/text/indentation.ts";
import type { TestPlace } from "./test-place.ts";

const ASSERTION = /assert|expect|should|\bt\.(Error|Fatal|Fail)/i;
const CLOSING_LINE = /^(end|[})]+;?)$/;
const MAX_LINES_DROPPED = 8;

/** The reply ended after each of its last whole lines, the longest first. Not all of them parse. */
export function shortenedTests(reply: string, { pattern }: TestPlace): string[] {
  const lines = reply.split(/\r?\n/).slice(0, -1);
  const patternEnd = pattern?.source.lines[pattern.test.endLine - 1].trim() ?? "";
  const closing = CLOSING_LINE.test(patternEnd) ? [indentOf(lines[1] ?? "") + patternEnd] : [];
  return lines.map((_, at) => lines.slice(0, at + 1)).slice(-MAX_LINES_DROPPED).reverse()
    .filter((kept) => !/^\s*(#|\/\/|$)/.test(kept.at(-1)!) && kept.some((line) => ASSERTION.test(line)))
    .map((kept) => [...kept, ...closing, "```"].join("\n"));
}
