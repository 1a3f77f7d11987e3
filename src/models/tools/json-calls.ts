// Calls whose arguments are JSON: with the name inside the object, or before it.
import { textAt, valueAt } from "../json.ts";
import { HARMONY_CALL } from "../markup.ts";
import type { ToolSpec } from "../types.ts";
import {
  BAD_JSON,
  bareName,
  type Draft,
  faulty,
  isObject,
  matchAt,
  type Read,
  type Source,
  toolNamed,
} from "./drafts.ts";
import { jsonAt, looseJson } from "./loose-json.ts";

const NAME_KEYS = ["name", "tool_name", "tool", "function"];
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "input", "tool_input", "params"];
const OBJECTS = /(?:\[\s*)?\{/y;
const NAME_IN_JSON = /["']?(?:tool_)?name["']?\s*:\s*["']([\w.-]+)/;
/** As Mistral, DeepSeek, Kimi and Gemma put it. */
const NAME_FIRST = new RegExp(
  String.raw`(?:function<｜tool▁sep｜>|call:)?([\w.-]+)(?::\d+)?(?:\[CALL_ID\]\w*)?\s*` +
    String.raw`(?:\[ARGS\]|<｜tool▁sep｜>|<\|tool_call_argument_begin\|>)?\s*(\x60{3}\w*\s*)?(?=\{)`,
  "y",
);
const HARMONY_HEADER = new RegExp(String.raw`${HARMONY_CALL.source}\s*`, "y");
const FENCE_END = /\s*```/y;

/** An object that holds a name and arguments, or a list of such. Where no mark announced it, it may be mere data. */
export function objectCallsAt({ text, tools }: Source, at: number, isMarked: boolean): Read | undefined {
  if (!matchAt(OBJECTS, text, at)) return undefined;
  const { value, end, isOpen } = jsonAt(text, at);
  if (value === undefined) {
    const name = bareName(NAME_IN_JSON.exec(text.slice(at, end))?.[1] ?? "");
    return isMarked || toolNamed(tools, name) ? { calls: [faulty(tools, name, BAD_JSON)], end, isOpen } : undefined;
  }
  const objects = [valueAt(value, "tool_calls") ?? value].flat()
    .map((item) => [valueAt(item, "function"), valueAt(item, "tool_call"), item].find(isObject) ?? {});
  const calls = objects.map((object) => callIn(object, tools));
  const isCall = (object: object, index: number): boolean =>
    "arguments" in object
      ? calls[index].name !== ""
      : !("description" in object) && toolNamed(tools, calls[index].name) !== undefined;
  return isMarked || (calls.length > 0 && objects.every(isCall)) ? { calls, end, isOpen } : undefined;
}

export function namedCallAt(source: Source, at: number): Read | undefined {
  const head = matchAt(HARMONY_HEADER, source.text, at) ?? matchAt(NAME_FIRST, source.text, at);
  if (!head) return undefined;
  const read = argumentsAt(source, at + head[0].length, bareName(head[1]));
  const fence = head[2] ? matchAt(FENCE_END, source.text, read.end)?.[0] : undefined;
  return { ...read, end: read.end + (fence?.length ?? 0) };
}

export function argumentsAt({ text, tools }: Source, at: number, name: string): Read {
  if (text[at] !== "{") return { calls: [faulty(tools, name, BAD_JSON)], end: at, isOpen: at === text.length };
  const { value, end, isOpen } = jsonAt(text, at);
  return { calls: [value === undefined ? faulty(tools, name, BAD_JSON) : callOf(tools, name, value)], end, isOpen };
}

/** `given` is an object, or its JSON, which may have been quoted once more. */
export function callOf(tools: readonly ToolSpec[], name: string, given: unknown): Draft {
  if (!name) return faulty(tools, name, "it names no tool");
  let value = given ?? {};
  while (typeof value === "string") value = value.trim() === "null" || !value.trim() ? {} : looseJson(value) ?? false;
  if (Array.isArray(value) && value.length <= 1) value = value[0] ?? {};
  // A key that is no word is a piece of a string, which a repair took for a key.
  const isSound = isObject(value) && Object.keys(value).every((key) => /^[\p{L}\d_$. -]+$/u.test(key));
  return isSound ? { name, arguments: value as Draft["arguments"] } : faulty(tools, name, BAD_JSON);
}

function callIn(object: Record<string, unknown>, tools: readonly ToolSpec[]): Draft {
  const keys = Object.keys(object);
  if (keys.length === 1 && toolNamed(tools, keys[0]) && isObject(object[keys[0]])) {
    return callOf(tools, keys[0], object[keys[0]]);
  }
  const nameKey = NAME_KEYS.find((key) => textAt(object, key));
  const name = bareName(nameKey ? textAt(object, nameKey)! : "");
  const argumentKey = ARGUMENT_KEYS.find((key) => key in object);
  const beside = Object.entries(object).filter(([key]) => ![nameKey, "id", "type"].includes(key));
  return callOf(tools, name, argumentKey ? object[argumentKey] : Object.fromEntries(beside));
}
