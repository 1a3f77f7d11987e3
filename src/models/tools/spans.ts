// Finds what looks like a call in a text, in any family's spelling. Whether it is meant is decided elsewhere.
import { HARMONY_CALL } from "../markup.ts";
import { type Draft, faulty, matchAt, type Read, type Source, toolNamed } from "./drafts.ts";
import { namedCallAt, objectCallsAt } from "./json-calls.ts";
import { pythonCallAt } from "./python-calls.ts";
import { FUNCTION_TAG, taggedCallAt } from "./tagged-calls.ts";

export interface Span extends Read {
  readonly start: number;
  /** A mark announced it. Otherwise it is JSON or Python that has the shape of a call. */
  readonly isMarked: boolean;
}

/** Those of the marks that are single tokens to some model, which a server drops from a reply unless it is told not to. */
const OPENING_TOKENS = [
  "[TOOL_CALLS]",
  "<|tool_call>",
  "<|tool_call|>",
  "<|tool_call_start|>",
  "<|tool_calls_section_begin|>",
  "<|tool_call_begin|>",
  "<｜tool▁calls▁begin｜>",
  "<｜tool▁call▁begin｜>",
  "<|python_tag|>",
  "<|python_start|>",
  "<|START_ACTION|>",
  "<|function_call|>",
  "<|tools_prefix|>",
  "<start_function_call>",
];
const CLOSING_TOKENS = [
  "<tool_call|>",
  "<|/tool_call|>",
  "<|tool_call_end|>",
  "<|tool_calls_section_end|>",
  "<｜tool▁call▁end｜>",
  "<｜tool▁calls▁end｜>",
  "<|python_end|>",
  "<|END_ACTION|>",
  "<|tools_suffix|>",
  "<end_function_call>",
  "<|eom_id|>",
  "<|eot_id|>",
  "<|call|>",
];
export const CALL_TOKENS: readonly string[] = [
  ...OPENING_TOKENS,
  ...CLOSING_TOKENS,
  ...'<tool_call> </tool_call> [ARGS] [CALL_ID] <|"|> <｜tool▁sep｜> <|tool_call_argument_begin|> ｜DSML｜'.split(" "),
  ..."<|start|> <|end|> <|channel|> <|constrain|> <|message|>".split(" "),
];

const anyOf = (tokens: readonly string[]): string => tokens.map((token) => RegExp.escape(token)).join("|");
const TAG = String.raw`(?:\w+:|｜DSML｜)?(?:tool_calls?|function_calls?|tool_use|TOOLCALL)>`;
const OPENER = [
  `<${TAG}`,
  anyOf(OPENING_TOKENS),
  String.raw`\x60{3}tool_(?:code|call)\b`,
  // Qwen2.5-Coder makes its calls in the tag that lists the tools.
  String.raw`<tools>(?=\s*\{\s*"name":\s*"[^"]*",\s*"arguments")`,
  String.raw`functools(?=\[\s*\{)`,
].join("|");
const CLOSER = `</${TAG}|</tools>|</function>|${anyOf(CLOSING_TOKENS)}`;

/** Where a marked call starts, but for one that directly follows the backtick of inline code. */
export const CALL_MARK: RegExp = new RegExp(`(?<!\x60)(?:${OPENER}|${FUNCTION_TAG}|${HARMONY_CALL.source})`);
const UNMARKED = String.raw`(?<=^[ \t]*|(?:think|thought|response)>|THINK\]|\|>)(?:[{[]|[\w.:-]+[({[])`;
const START = new RegExp(`(?<mark>${CALL_MARK.source})|${UNMARKED}`, "gm");
const OPENERS = new RegExp(String.raw`(?:(?:${OPENER})\s*)*(?:\x60{3}\w*\s*)?`, "y");
/** With the brackets that a model closes once too often, and the end of a Python list. */
const TRAILING = /(?:\s*[}\]])*/y;
const CLOSERS = new RegExp(String.raw`(?:\s*(?:${CLOSER}))*`, "y");
const FENCE_END = /\s*```(?!\w)/y;
const BETWEEN = /\s*[,;]?\s*/y;
const BRACKETS = new RegExp(`(?<opener>${OPENER})|${CLOSER}`, "g");
const BOUNDARY = new RegExp(String.raw`\n(?:${OPENER}|\x60{3})|</[\w:]*think>|$`, "g");
const NOT_A_CALL = "what follows its opening mark is not a tool's name and arguments";

export function spansIn(source: Source): Span[] {
  const spans: Span[] = [];
  const starts = new RegExp(START);
  for (let found; (found = starts.exec(source.text));) {
    const isMarked = found.groups?.mark !== undefined;
    const read = isMarked ? markedAt(source, found.index) : unmarkedAt(source, found.index);
    if (read) spans.push({ ...read, start: found.index, isMarked });
    starts.lastIndex = Math.max(found.index + 1, read?.end ?? 0);
  }
  return spans;
}

function callsAt(source: Source, at: number, isMarked: boolean): Read | undefined {
  return objectCallsAt(source, at, isMarked) ?? taggedCallAt(source, at) ?? namedCallAt(source, at) ??
    pythonCallAt(source, at);
}

/** One call, and the others that follow it with no mark between them. */
function runAt(source: Source, start: number, isMarked: boolean): Read | undefined {
  const { text, tools } = source;
  const past = (pattern: RegExp, at: number): number => at + matchAt(pattern, text, at)![0].length;
  const calls: Draft[] = [];
  let run: Read | undefined;
  for (let at = start;; at = past(BETWEEN, run.end)) {
    const isSure = isMarked && !run;
    const read = callsAt(source, at, isSure);
    const isKnown = read?.calls.every(({ name }) => toolNamed(tools, name));
    if (!read || !(isSure || isKnown || /^(?:\[\s*)?[{<]/.test(text.slice(at, at + 16)))) return run;
    calls.push(...read.calls);
    run = { calls, end: past(TRAILING, read.end), isOpen: read.isOpen };
    if (read.isOpen || read.calls.at(-1)?.fault) return run;
  }
}

function unmarkedAt(source: Source, start: number): Read | undefined {
  const run = runAt(source, start, false);
  // Amid other text, one that cannot be read would take real calls with it.
  return run?.calls.at(-1)?.fault && source.text.slice(0, start).replace(/```\w*/, "").trim() ? undefined : run;
}

function markedAt(source: Source, start: number): Read | undefined {
  const { text, tools, isCutOff } = source;
  const openers = matchAt(OPENERS, text, start)![0];
  const body = start + openers.length;
  const run = runAt(source, body, true);
  if (run?.isOpen && isCutOff) return { ...run, end: text.length };
  if (run && !run.calls.at(-1)?.fault) {
    const fence = openers.includes("```") ? matchAt(FENCE_END, text, run.end)?.[0] ?? "" : "";
    const end = run.end + fence.length;
    return { calls: run.calls, end: end + matchAt(CLOSERS, text, end)![0].length };
  }
  const closed = closedAt(text, start, body);
  const startsLine = /(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, start - 40), start));
  if (!run && !startsLine && closed === undefined && !(isCutOff && /^\S*$/.test(text.slice(body)))) return undefined;
  const end = closed ?? matchAt(BOUNDARY, text, run && !run.isOpen ? run.end : body)!.index;
  const calls = run?.calls ?? [faulty(tools, "", NOT_A_CALL)];
  return { calls, end, isOpen: closed === undefined && end === text.length };
}

/** Where a call that cannot be read ends, if its marks pair up. Calls inside its arguments are part of it. */
function closedAt(text: string, start: number, body: number): number | undefined {
  if (start === body) return undefined;
  let depth = 1;
  for (const { 0: mark, index, groups } of text.slice(body).matchAll(BRACKETS)) {
    if (mark !== "</function>") depth += groups?.opener ? 1 : -1;
    if (depth === 0) return body + index + matchAt(CLOSERS, text, body + index)![0].length;
  }
}
