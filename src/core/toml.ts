// The only module that knows smol-toml.
import { parse, stringify, TomlError } from "smol-toml";
import type { LineProblem } from "./errors.ts";

/** Throws on text that is not TOML; `tomlProblem` says where. */
export function parseToml(text: string): Record<string, unknown> {
  return parse(text);
}

export function tomlProblem(text: string): LineProblem | undefined {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    if (error instanceof TomlError) return { line: error.line, message: error.message.split("\n")[0] };
    throw error;
  }
}

export function formatTomlValue(value: unknown): string {
  return stringify({ value }).trim().slice("value = ".length);
}
