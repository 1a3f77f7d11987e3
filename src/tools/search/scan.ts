// Finds the lines that match a pattern, however slow the pattern is.
import { createContext, Script } from "node:vm";
import { escapeRegExp } from "../../core/text.ts";
import type { Corpus } from "./corpus.ts";
import { type Hit, sourceFirst } from "./listing.ts";

export interface Pattern {
  /** Is tried on one line at a time. */
  readonly regex: RegExp;
  /** Each match holds one of these ASCII texts. Empty if none is known. */
  readonly anchors: readonly string[];
  /** Each match holds all of these as words, or as parts of a name. */
  readonly words: readonly string[];
}

export interface Scan {
  readonly hits: readonly Hit[];
  /** Why some files were not searched. */
  readonly stopped?: "enough" | "too_slow";
}

const MAX_HITS: number = 2_000;
/** For the files of one batch, which a sound pattern gets through in a few milliseconds. */
const BATCH_DEADLINE_MS: number = 1_000;
const BATCH_CHARACTERS: number = 2_000_000;
const DEADLINE_MS: number = 10_000;

/** One for all queries, as each context holds its memory long after its use. */
const TIMED = createContext({});
const DO_WORK = new Script("work()");

export async function scan(corpus: Corpus, pattern: Pattern, among?: readonly string[]): Promise<Scan> {
  const { regex, anchors, words } = pattern;
  const paths = among ?? await corpus.holding(words);
  const anchor = anchors.length > 0 ? new RegExp(anchors.map(escapeRegExp).join("|"), `g${regex.flags}`) : undefined;
  const holders = sourceFirst(anchor ? paths.filter((path) => corpus.roughText(path).search(anchor) >= 0) : paths);
  const deadline = performance.now() + DEADLINE_MS;
  const hits: Hit[] = [];
  for (let at = 0; at < holders.length;) {
    const batch: [string, string][] = [];
    for (let size = 0; at < holders.length && size < BATCH_CHARACTERS; at++) {
      const text = corpus.text(holders[at]);
      batch.push([holders[at], text]);
      size += text.length;
    }
    const isDone = inTime(() => batch.forEach(([path, text]) => addHits(hits, path, text, regex, anchor)));
    if (!isDone || performance.now() > deadline) return { hits, stopped: "too_slow" };
    if (hits.length >= MAX_HITS) return { hits, stopped: "enough" };
  }
  return { hits };
}

/** Nothing but the engine itself can stop a regular expression that backtracks without end. */
function inTime(work: () => void): boolean {
  try {
    DO_WORK.runInContext(Object.assign(TIMED, { work }), { timeout: BATCH_DEADLINE_MS });
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    if (error instanceof RangeError || error instanceof SyntaxError) return false;
    throw error;
  } finally {
    TIMED.work = undefined;
  }
}

function addHits(hits: Hit[], path: string, text: string, regex: RegExp, anchor: RegExp | undefined): void {
  let next = -1;
  for (let start = 0, line = 1; start < text.length && hits.length < MAX_HITS; line++) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    if (anchor && next < start) {
      anchor.lastIndex = start;
      next = anchor.exec(text)?.index ?? -1;
      if (next < 0) return;
    }
    if (next <= end) {
      const content = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
      const column = content.search(regex);
      if (column >= 0) hits.push({ path, line, text: content, column });
    }
    start = end + 1;
  }
}
