// A call as it was read, before it has an id.
import { textAt, valueAt } from "../json.ts";
import type { ToolCall, ToolSpec } from "../types.ts";

export type Draft = Omit<ToolCall, "id">;

/** What was read from some place in a text up to `end`. */
export interface Read {
  readonly calls: readonly Draft[];
  readonly end: number;
  /** The text ends inside the last call. */
  readonly isOpen?: boolean;
}

/** A reply's text, and what is needed to read calls in it. */
export interface Source {
  readonly text: string;
  readonly tools: readonly ToolSpec[];
  readonly isCutOff: boolean;
}

export const BAD_JSON: string =
  'it is not one valid JSON object. Inside a string, write \\" for a quote, \\\\ for a backslash and \\n for a line break';

/** `pattern` must be sticky. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Without the namespace and the channel that some protocols put around it. */
export function bareName(name: string): string {
  return name.trim().replace(/^(?:functions|default_api)\./, "").replace(/<\|.*/s, "");
}

export function toolNamed(tools: readonly ToolSpec[], name: string): ToolSpec | undefined {
  return tools.find((tool) => tool.name.toLowerCase() === name.toLowerCase());
}

export function parametersOf(tool: ToolSpec | undefined): string[] {
  return Object.keys(valueAt(tool?.parameters, "properties") ?? {});
}

/** Whether a value that was written as bare text stays text. */
export function takesText(tool: ToolSpec | undefined, key: string): boolean {
  const schema = valueAt(tool?.parameters, "properties", key);
  const choices = [valueAt(schema, "anyOf") ?? valueAt(schema, "oneOf") ?? schema].flat();
  const types = choices.flatMap((choice) => textAt(choice, "type") ?? valueAt(choice, "type") ?? "string");
  return types.includes("string");
}

export function faulty(tools: readonly ToolSpec[], name: string, why: string): Draft {
  const tool = toolNamed(tools, name);
  const help = tool
    ? `${tool.name} takes ${parametersOf(tool).join(", ") || "no arguments"}`
    : `The tools are ${tools.map((tool) => tool.name).join(", ")}`;
  return { name, arguments: {}, fault: `This call could not be read: ${why}. ${help}. Make the call again.` };
}
