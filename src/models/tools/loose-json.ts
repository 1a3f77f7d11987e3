// JSON as models write it. Strings are read here, since they hold code and a general repair would drop its backslashes.
import { jsonrepair } from "jsonrepair";
import { parseJson } from "../json.ts";
import { matchAt } from "./drafts.ts";

export interface Scanned {
  /** Undefined if it is beyond repair. */
  readonly value: unknown;
  readonly end: number;
  /** The text ends before the value does. */
  readonly isOpen: boolean;
}

/** What follows the quote that ends a string, by the string's place. Any other quote is one that was not escaped. */
const AFTER = {
  key: /\s*:/y,
  item: /\s*(?:[,\]]|$)/y,
  value:
    /\s*(?:,?\s*(?:[}\]]|$|<\/[\w:]*(?:call|function)s?>)|,\s*(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\w+)\s*:)|\s+"\w+"\s*:/y,
} as const;
/** Gemma's quotes, between which nothing is escaped. */
const RAW_QUOTE = /<\|"\|>|<escape>/y;
const NEXT_CALL = /\n<\/?tool_call>/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f" };

/** Reads the object or list that starts at `start`. A string that never ends is not made whole. */
export function jsonAt(text: string, start: number): Scanned {
  const open: string[] = [];
  let [json, previous, at] = ["", "", start];
  do {
    const sign = text[at];
    const rawQuote = sign === "<" ? matchAt(RAW_QUOTE, text, at)?.[0] : undefined;
    if (rawQuote || sign === '"' || sign === "'") {
      const place = previous === ":" ? "value" : open.at(-1) === "[" ? "item" : "key";
      const from = at + (rawQuote ?? sign).length;
      const to = rawQuote ? text.indexOf(rawQuote, from) : closingQuote(text, at, AFTER[place]);
      if (to < 0) return { value: undefined, end: text.length, isOpen: true };
      json += JSON.stringify(rawQuote ? text.slice(from, to) : unescaped(text.slice(from, to), sign));
      at = to + from - at;
    } else if (sign === "<" || sign === "`") break;
    else {
      if ("{[".includes(sign)) open.push(sign);
      if ("}]".includes(sign)) open.pop();
      json += sign;
      at++;
    }
    if (sign.trim()) previous = sign;
  } while (open.length > 0 && at < text.length);
  const isOpen = open.length > 0 && !text.includes(">", at) && !text.startsWith("```", at);
  return { value: parseJson(text.slice(start, at)) ?? parseJson(json) ?? repaired(json), end: at, isOpen };
}

/** A whole text as one object or list. */
export function looseJson(text: string): unknown {
  const strict = parseJson(text);
  const inner = text.trim().replace(/^```\w*\s*|\s*```$/g, "");
  if (strict !== undefined || !/^[{[]/.test(inner)) return strict;
  const { value, end } = jsonAt(inner, 0);
  return /^[\s}\]]*$/.test(inner.slice(end)) ? value : undefined;
}

/** An escape that means nothing, such as a pattern's `\d`, keeps its backslash. */
export function unescaped(literal: string, quote: string): string {
  return literal.replace(/\\(u[\da-fA-F]{4}|[^])/g, (whole, code: string) => {
    if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
    return ESCAPES[code] ?? (`\\"'`.includes(code) || (code === "/" && quote === '"') ? code : whole);
  });
}

/** Quotes that were not escaped come in pairs, so the second of a pair ends nothing. */
function closingQuote(text: string, opening: number, after: RegExp): number {
  let isPaired = true;
  for (let at = opening + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (!isPaired && matchAt(NEXT_CALL, text, at)) break;
    else if (text[at] !== text[opening]) continue;
    else if (isPaired && matchAt(after, text, at + 1)) return at;
    else isPaired = !isPaired;
  }
  return -1;
}

function repaired(json: string): unknown {
  try {
    return JSON.parse(jsonrepair(json));
  } catch {
    return undefined;
  }
}
