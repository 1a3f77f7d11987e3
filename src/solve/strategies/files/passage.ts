// The part of a long file that a model writes anew.
import { countTokens } from "../../../core/tokens.ts";
import { isBlank } from "../../../edits/text/indentation.ts";
import { analyseTask } from "../../../retrieval/task/analyse.ts";
import { stemOf } from "./file-names.ts";

/** Lines, 0-based and without `end`. */
export interface Passage {
  readonly start: number;
  readonly end: number;
}

interface Block extends Passage {
  readonly tokens: number;
}

const HEADING = /^(#{1,6} |\[+[\w. :"-]+\]+\s*$)/;
const NEWEST_FIRST = /^(change(log|s)|news|history|release)/;
/** A long run of lines is cut into blocks of this share of a passage, so that a match has lines on both sides. */
const BLOCK_SHARE = 1 / 3;

/** The lines that share the rarest words with `query`, or after some `misses` the next best. */
export function choosePassage(
  path: string,
  lines: readonly string[],
  query: string,
  { tokens, misses }: { readonly tokens: number; readonly misses: number },
): Passage {
  const blocks = blocksOf(lines, tokens * BLOCK_SHARE);
  const terms = blocks.map(({ start, end }) => termsIn(lines.slice(start, end).join("\n")));
  const scores = blocks.map(() => 0);
  const names = analyseTask(query).mentions.map(({ name }) => name);
  const telling = [...names, ...query.match(/\d+(\.\d+)+|(?:(?![a-z])\p{L}){2,}/giu) ?? []].join(" ");
  for (const term of termsIn(telling).difference(termsIn(path))) {
    const holders = [...terms.keys()].filter((at) => terms[at].has(term));
    for (const at of holders) scores[at] += 1 / holders.length;
  }
  const isLog = NEWEST_FIRST.test(stemOf(path));
  // What matches nothing is new: it goes to the top of a log, and to the end of anything else.
  const fallback = isLog ? Math.max(0, blocks.findIndex(({ start }) => /^## /.test(lines[start]))) : blocks.length - 1;
  const matching = [...blocks.keys()].filter((at) => scores[at] > 0).sort((a, b) => scores[b] - scores[a]);
  const isAddition = isLog || /\b(append|at the (end|bottom)|(new|an?) (\S+ )?section)\b/i.test(query);
  const passages: Passage[] = [];
  for (const at of isAddition ? [fallback, ...matching] : [...matching, fallback]) {
    const isCovered = passages.some(({ start, end }) => start <= blocks[at].start && blocks[at].end <= end);
    if (!isCovered && passages.length <= misses) passages.push(grown(blocks, at, lines, tokens));
  }
  return passages[misses % passages.length];
}

function blocksOf(lines: readonly string[], most: number): Block[] {
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    if (isBlank(line)) continue;
    const [last, tokens] = [blocks.at(-1), countTokens(line) + 1];
    if (last?.end === at && last.tokens + tokens <= most && !HEADING.test(line)) {
      blocks[blocks.length - 1] = { ...last, end: at + 1, tokens: last.tokens + tokens };
    } else blocks.push({ start: at, end: at + 1, tokens });
  }
  return blocks;
}

/** With its neighbours under the same heading, as far as they fit. */
function grown(blocks: readonly Block[], at: number, lines: readonly string[], most: number): Passage {
  let [first, last, room] = [at, at, most - blocks[at].tokens];
  const opens = (index: number): boolean => HEADING.test(lines[blocks[index].start]);
  for (let size = -1; size < last - first;) {
    size = last - first;
    if (blocks[last + 1]?.tokens <= room && !opens(last + 1)) room -= blocks[++last].tokens;
    if (blocks[first - 1]?.tokens <= room && !opens(first)) room -= blocks[--first].tokens;
  }
  return { start: blocks[first].start, end: blocks[last].end };
}

/** The parts of its words without their endings, and its version numbers. */
function termsIn(text: string): Set<string> {
  const parts = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}|\d+(\.\d+)+/gu) ?? [];
  return new Set(parts.map((part) => part.toLowerCase().replace(/(?<=\w{3})(ing|ed|es|s|e)$/, "")));
}
