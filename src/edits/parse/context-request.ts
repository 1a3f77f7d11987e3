import { parseJsonc } from "../../core/jsonc.ts";
import type { RefinementRequest } from "../../retrieval/types.ts";

/** How a model asks for more. */
export const REQUEST_FORM: string =
  '{"status": "insufficient_context", "reason": "…", "missing_files": [], "missing_symbols": [], "missing_tests": []}';

const MAX_OBJECT_CHARACTERS: number = 4000;

/** The `insufficient_context` object in a reply, wherever it stands. */
export function findContextRequest(reply: string): RefinementRequest | undefined {
  const status = reply.search(/"status"\s*:\s*"insufficient_context"/);
  if (status < 0) return undefined;
  const text = reply.slice(Math.max(0, status - MAX_OBJECT_CHARACTERS), status + MAX_OBJECT_CHARACTERS);
  for (const [candidate] of text.matchAll(/\{\s*"(?:[^"\\]|\\.)*"(?:"(?:[^"\\]|\\.)*"|[^"{}])*\}/g)) {
    const { value, problem } = parseJsonc(candidate);
    const fields: Record<string, unknown> = Object(value);
    if (problem || fields.status !== "insufficient_context") continue;
    return {
      reason: typeof fields.reason === "string" ? fields.reason : "",
      missing_files: namesIn(fields.missing_files),
      missing_symbols: namesIn(fields.missing_symbols),
      missing_tests: namesIn(fields.missing_tests),
    };
  }
}

function namesIn(value: unknown): string[] {
  return [value].flat().filter((name) => typeof name === "string").map((name) => name.trim()).filter(Boolean);
}
