// Calls written as Python: `Read(file_path="a.py")`, alone or in a list.
import { parseJson } from "../json.ts";
import {
  bareName,
  type Draft,
  faulty,
  isObject,
  matchAt,
  parametersOf,
  type Read,
  type Source,
  toolNamed,
} from "./drafts.ts";
import { jsonAt, unescaped } from "./loose-json.ts";

const HEAD = /(\[\s*|print\(\s*)?([A-Za-z_][\w.]*)\(\s*/y;
const KEYWORD = /(\w+)\s*[=:]\s*/y;
const STRING = /(r?)("""|'''|"|')((?:\\[^]|(?!\2)[^\\])*)\2/y;
const WORD = /[\w.+-]+/y;
const AFTER_ARGUMENT = /\s*(?:,\s*|(?=\)))/y;
const CLOSING = /\)(?:\s*\))?/y;
const CONSTANTS: Readonly<Record<string, string>> = { True: "true", False: "false", None: "null" };

/** Reads one call. The comma or bracket that follows it in a list is left to the caller. */
export function pythonCallAt({ text, tools }: Source, start: number): Read | undefined {
  const head = matchAt(HEAD, text, start);
  if (!head) return undefined;
  const name = bareName(head[2]);
  const places = parametersOf(toolNamed(tools, name));
  const values: [string, unknown][] = [];
  let at = start + head[0].length;
  while (text[at] !== ")") {
    const keyword = matchAt(KEYWORD, text, at);
    const literal = literalAt(text, at + (keyword?.[0].length ?? 0));
    const after = literal && matchAt(AFTER_ARGUMENT, text, literal.end);
    if (!literal || !after) return { calls: [unreadable()], end: at, isOpen: !/\)\]?\s*(?:<[^>]*>\s*)*$/.test(text) };
    if (!keyword && isObject(literal.value)) values.push(...Object.entries(literal.value));
    else values.push([keyword?.[1] ?? places[values.length] ?? `${values.length + 1}`, literal.value]);
    at = literal.end + after[0].length;
  }
  return { calls: [{ name, arguments: Object.fromEntries(values) }], end: at + matchAt(CLOSING, text, at)![0].length };

  function unreadable(): Draft {
    return faulty(tools, name, 'each argument must be a name and a literal, such as key="text"');
  }
}

function literalAt(text: string, at: number): { value: unknown; end: number } | undefined {
  const string = matchAt(STRING, text, at);
  if (string) return { value: string[1] ? string[3] : unescaped(string[3], "'"), end: at + string[0].length };
  const word = matchAt(WORD, text, at)?.[0] ?? "";
  const literal = text[at] === "{" || text[at] === "["
    ? jsonAt(text, at)
    : { value: parseJson(Object.hasOwn(CONSTANTS, word) ? CONSTANTS[word] : word), end: at + word.length };
  return literal.value === undefined ? undefined : literal;
}
