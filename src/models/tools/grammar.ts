// Holds calls that are spelt in the text to the tools' schemas: as GBNF for llama.cpp, and as one JSON Schema for others.
import { listAt, textAt, valueAt } from "../json.ts";
import type { ToolSpec } from "../types.ts";
import { CALL_TAG } from "./conversation.ts";
import { isObject } from "./drafts.ts";

/** A small model that repeats itself would otherwise do so up to its cap. */
const MOST_CALLS = 8;
const JSON_RULES = String.raw`
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,16})?
boolean ::= "true" | "false"
null ::= "null"
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
value ::= string | number | boolean | null | array | object`;
const TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"];

const literal = (text: string): string => JSON.stringify(text);

/**
 * A whole reply: any words, and then calls or none. Under `mustCall`, calls alone. The words are part of the grammar
 * since llama-server's chat route takes no trigger. What stands between backticks is free, so a call can be quoted.
 */
export function replyGrammar(tools: readonly ToolSpec[], mustCall: boolean | undefined, oneCall?: boolean): string {
  const { open } = CALL_TAG;
  const calls = `${literal(open)} calls`;
  const nearMisses = [...open].slice(1).map((sign, at) => `${literal(open.slice(0, at + 1))} [^${sign}]`);
  const words = `([^<\`] | "\`" [^\`]* "\`" | ${nearMisses.join(" | ")})*`;
  return `root ::= ${mustCall ? calls : `${words} (${calls} | "\`" [^\`]* | "<")?`}\n${callRules(tools, oneCall)}`;
}

/** The rest of a reply that has just opened a call. */
export function openedGrammar(tools: readonly ToolSpec[], oneCall?: boolean): string {
  return `root ::= calls\n${callRules(tools, oneCall)}`;
}

/** Where arguments are bare text between tags, only the name needs holding. `start` comes before its tag. */
export function nameGrammar(tools: readonly ToolSpec[], start: string): string {
  return `root ::= ${literal(start)} "\\n"? "<function=" (${
    tools.map(({ name }) => literal(name)).join(" | ")
  }) ">" .*`;
}

export function callSchema(tools: readonly ToolSpec[]): Record<string, unknown> {
  return {
    anyOf: tools.map(({ name, parameters }) => ({
      type: "object",
      properties: { name: { type: "string", enum: [name] }, arguments: parameters },
      required: ["name", "arguments"],
      additionalProperties: false,
    })),
  };
}

function callRules(tools: readonly ToolSpec[], oneCall?: boolean): string {
  const each = tools.map(({ name, parameters }) =>
    `${literal(`{"name": ${literal(name)}, "arguments": `)} ${ruleFor(parameters)}`
  );
  const more = oneCall ? "" : ` ("\\n"{0,2} ${literal(CALL_TAG.open)} call){0,${MOST_CALLS - 1}} "\\n"?`;
  return `calls ::= call${more}\n` +
    `call ::= "\\n"? (${each.join(" | ")}) "}" "\\n"? ${literal(CALL_TAG.close)}${JSON_RULES}`;
}

function ruleFor(schema: unknown): string {
  const [choices, properties] = [listAt(schema, "enum"), valueAt(schema, "properties")];
  if (choices?.length) return `(${choices.map((choice) => literal(JSON.stringify(choice))).join(" | ")})`;
  if (isObject(properties)) return objectRule(properties, listAt(schema, "required") ?? []);
  const type = textAt(schema, "type") ?? "";
  const item = type === "array" && ruleFor(valueAt(schema, "items"));
  return item ? `"[" (${item} (", " ${item})*)? "]"` : TYPES.includes(type) ? type : "value";
}

/** The required keys in their order, and then any of the others in theirs. */
function objectRule(properties: Readonly<Record<string, unknown>>, required: readonly unknown[]): string {
  const pairs = (isRequired: boolean): string[] =>
    Object.entries(properties).filter(([key]) => required.includes(key) === isRequired)
      .map(([key, schema]) => `${literal(`${literal(key)}: `)} ${ruleFor(schema)}`);
  const [needed, optional] = [pairs(true), pairs(false)];
  const anyFrom = (at: number): string => optional.slice(at).map((pair) => ` (", " ${pair})?`).join("");
  if (needed.length > 0) return `"{" ${needed.join(' ", " ')}${anyFrom(0)} "}"`;
  return optional.length > 0 ? `"{" (${optional.map((pair, at) => pair + anyFrom(at + 1)).join(" | ")})? "}"` : '"{}"';
}
