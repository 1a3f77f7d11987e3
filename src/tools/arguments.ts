// Takes a call as models really write it, and says what is wrong with one that cannot be used.
import { closest } from "../config/suggest.ts";
import { abridge } from "../edits/refusal.ts";
import type { ToolCall, ToolSpec } from "../models/types.ts";
import type { Parameter, Tool } from "./tool.ts";

type Described = Omit<Tool, "run">;
type Arguments = Record<string, unknown>;

export type Understood<Known> = { readonly tool: Known; readonly given: Arguments } | { readonly lesson: string };

const KINDS = { string: "text", integer: "a whole number", boolean: "true or false" } as const;

export function specOf({ name, description, parameters, schema }: Described): ToolSpec {
  if (schema) return { name, description, parameters: schema };
  const entries = Object.entries(parameters);
  const properties = Object.fromEntries(
    entries.map(([key, { type, description }]) => [key, { type, ...description && { description } }]),
  );
  const required = entries.filter(([, { isOptional }]) => !isOptional).map(([key]) => key);
  return { name, description, parameters: { type: "object", properties, required } };
}

export function understand<Known extends Described>(call: ToolCall, tools: readonly Known[]): Understood<Known> {
  const wanted = plain(call.name.replace(/^(functions?|tools?|default_api)[.:]/i, ""));
  const tool = tools.find(({ name }) => name === call.name) ??
    tools.find(({ name, aliases = [] }) => [name, ...aliases].map(plain).includes(wanted));
  if (call.fault) return { lesson: [call.fault, tool && !tool.schema && usageOf(tool)].filter(Boolean).join(" ") };
  if (!tool) {
    const names = tools.map(({ name }) => name);
    const meant = tools.find(({ name }) => name === closest(call.name, names));
    const advice = meant && !meant.schema ? usageOf(meant) : `The tools are ${names.join(", ")}.`;
    return { lesson: `There is no tool ${JSON.stringify(abridge(call.name))}. ${advice}` };
  }
  if (tool.schema) return { tool, given: call.arguments };
  const written = new Map(Object.entries(call.arguments).map(([key, value]) => [plain(key), value]));
  const given: Arguments = {};
  for (const [key, parameter] of Object.entries(tool.parameters)) {
    const raw = [key, ...parameter.aliases ?? []].map((name) => written.get(plain(name)))
      .find((value) => value !== undefined && value !== null);
    if (parameter.isOptional && (raw === undefined || raw === "")) continue;
    given[key] = raw === undefined ? undefined : coerce(raw, parameter);
    if (given[key] !== undefined) continue;
    return {
      lesson: `${key} ${raw === undefined ? "is missing" : `must be ${KINDS[parameter.type]}`}. ${usageOf(tool)}`,
    };
  }
  return { tool, given };
}

function usageOf({ name, parameters }: Described): string {
  const keys = Object.entries(parameters).map(([key, { isOptional }]) => isOptional ? `${key} (optional)` : key);
  return `${name} takes ${keys.join(", ")}.`;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

function coerce(value: unknown, { type }: Parameter): unknown {
  if (typeof value === "object") return undefined;
  const text = String(value);
  if (type === "string") return text;
  if (type === "integer") return /^-?\d{1,9}(\.0)?$/.test(text.trim()) ? Number(text) : undefined;
  return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : undefined;
}
