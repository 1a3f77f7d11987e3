// Calls whose arguments stand between tags as bare text: Qwen's and Seed's <function=…>, <invoke>, and GLM's pairs.
import type { ToolSpec } from "../types.ts";
import { bareName, faulty, matchAt, parametersOf, type Read, type Source, takesText, toolNamed } from "./drafts.ts";
import { argumentsAt } from "./json-calls.ts";
import { looseJson } from "./loose-json.ts";

interface Tags {
  /** The start of a call, of an argument, and their ends. The starts capture the name. */
  readonly head: RegExp;
  readonly key: RegExp;
  readonly callEnd: RegExp;
  /** Whatever may end a value, or start a call inside one. */
  readonly marks: RegExp;
  /** What follows a value. */
  readonly next: RegExp;
}

const SPACE = String.raw`(?:\w+:|｜DSML｜)?`;
const NAMED = String.raw`(?:=|\s+name=)["']?([\w.-]+)["']?(?:\s+\w+="\w*")*\s*>`;
export const FUNCTION_TAG: string = `<${SPACE}(?:function|invoke)${NAMED}`;

const ELEMENTS = tags(
  FUNCTION_TAG,
  String.raw`${FUNCTION_TAG}(?=\s*(?:\{|<${SPACE}param))`,
  `<${SPACE}param(?:eter)?${NAMED}`,
  `</${SPACE}param(?:eter)?>`,
  `</${SPACE}(?:function|invoke)>`,
);
const PAIRS = tags(
  String.raw`([\w.-]+)(?=\s*(?:<arg_key>|</tool_call>))`,
  String.raw`<tool_call>(?=\s*(?:[{<]|[\w.-]+\s*<arg_key>))`,
  String.raw`<arg_key>\s*([^<]*?)\s*</arg_key>\s*<arg_value>`,
  "</arg_value>",
  "(?=</tool_call>)",
);
const BLANK = /\s*/y;
const OUTER_END = /\s*(?:<\/?[\w:]*tool_call>|$)/y;
const UNCLOSED = "each argument must stand between its opening and its closing tag";

function tags(head: string, inner: string, key: string, valueEnd: string, callEnd: string): Tags {
  return {
    head: new RegExp(head, "y"),
    key: new RegExp(String.raw`\s*${key}`, "y"),
    callEnd: new RegExp(String.raw`\s*${callEnd}`, "y"),
    marks: new RegExp(
      String.raw`(?<inner>${inner})|(?<callEnd>${callEnd})|(?<valueEnd>${valueEnd})|(?<key>(?<=\n)${key})`,
      "g",
    ),
    next: new RegExp(String.raw`\s*(?:${key}|${callEnd}|${inner}|</?[\w:]*tool_call>|$)`, "y"),
  };
}

export function taggedCallAt(source: Source, start: number): Read | undefined {
  const { text, tools } = source;
  const style = [ELEMENTS, PAIRS].find(({ head }) => matchAt(head, text, start));
  if (!style) return undefined;
  const [head, written] = matchAt(style.head, text, start)!;
  const name = bareName(written);
  const tool = toolNamed(tools, name);
  let at = start + head.length;
  const body = at + matchAt(BLANK, text, at)![0].length;
  if (text[body] === "{") return argumentsAt(source, body, name);

  // Qwen puts each value on lines of its own. Seed, with the same tags, does not.
  const isSeed = text.includes("<seed:tool_call>");
  const values = new Map<string, unknown>();
  for (let key; (key = matchAt(style.key, text, at));) {
    const [tag, parameter] = key;
    const from = at + tag.length;
    const awaited = parametersOf(tool).filter((other) => other !== parameter && !values.has(other));
    const end = valueEnd(source, from, style, awaited, true) ??
      (source.isCutOff ? undefined : valueEnd(source, from, style, awaited, false));
    if (!end) return { calls: [faulty(tools, name, UNCLOSED)], end: text.length, isOpen: true };
    const value = text.slice(from, end.value);
    const isFramed = tag.includes("<parameter=") && !isSeed;
    values.set(parameter, typed(isFramed ? value.replace(/^\r?\n|\r?\n$/g, "") : value, tool, parameter));
    at = end.tag;
  }
  const calls = [{ name, arguments: Object.fromEntries(values) }];
  const closed = matchAt(style.callEnd, text, at);
  if (closed) return { calls, end: at + closed[0].length };
  const isOpen = !text.includes(">", at) || (source.isCutOff && !matchAt(OUTER_END, text, at));
  return { calls: matchAt(style.next, text, at) ? calls : [faulty(tools, name, UNCLOSED)], end: at, isOpen };
}

/** A value may hold whole calls, as a file does that tells of them. Its closing tag may be missing. */
function valueEnd(
  { text, isCutOff }: Source,
  from: number,
  style: Tags,
  awaited: readonly string[],
  nests: boolean,
): { value: number; tag: number } | undefined {
  let depth = 0;
  const marks = new RegExp(style.marks);
  marks.lastIndex = from;
  for (const { 0: mark, index, groups = {} } of text.matchAll(marks)) {
    const after = index + mark.length;
    const endsCall = groups.callEnd !== undefined;
    if (groups.inner) depth += Number(nests);
    else if (depth > 0) depth -= Number(endsCall);
    else if (groups.valueEnd && matchAt(style.next, text, after)) return { value: index, tag: after };
    else if (groups.key && awaited.includes(matchAt(style.key, text, index)![1])) return { value: index, tag: index };
    else if (endsCall && !isCutOff && isLastEnd(text, after, style)) return { value: index, tag: index };
  }
}

/** Whether the call ends here though its value was not closed: nothing closes the value later. */
function isLastEnd(text: string, at: number, style: Tags): boolean {
  const later = [...text.slice(at).matchAll(new RegExp(style.marks))]
    .find(({ groups = {} }) => groups.inner ?? groups.valueEnd);
  return matchAt(OUTER_END, text, at) !== null && !later?.groups?.valueEnd;
}

function typed(value: string, tool: ToolSpec | undefined, key: string): unknown {
  if (takesText(tool, key)) return value;
  const word = value.trim();
  if (/^(?:none|null)$/i.test(word)) return null;
  return looseJson(/^(?:true|false)$/i.test(word) ? word.toLowerCase() : word) ?? value;
}
