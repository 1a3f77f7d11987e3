// Mends streams whose text is not quite the reply.
import type { CallFragment, Chunk } from "../backend.ts";
import { listAt, numberAt, parseJson, textAt, valueAt } from "../json.ts";

const QUOTING_SLACK = 32;

/** The calls in a message or a piece of one, in OpenAI's form or Ollama's. */
export function callsIn(message: unknown): CallFragment[] {
  const calls = listAt(message, "tool_calls") ?? [valueAt(message, "function_call")].filter(Boolean);
  return calls.map((call) => {
    const called = valueAt(call, "function") ?? call;
    return {
      index: numberAt(call, "index"),
      id: textAt(call, "id"),
      name: textAt(called, "name"),
      arguments: valueAt(called, "arguments"),
    };
  }).filter(({ id, name, arguments: given }) => id || name || given);
}

/** For servers that constrain by JSON Schema alone. Their reply needs `unquoted`. */
export function choiceSchema(choices: readonly string[]): Record<string, unknown> {
  return { type: "string", enum: choices };
}

/** Ends the reply at its closing quote, since a JSON grammar lets white space follow without end. */
export async function* unquoted(chunks: AsyncIterable<Chunk>, choices: readonly string[]): AsyncGenerator<Chunk> {
  // JSON may spell a character with six.
  const longest = 6 * Math.max(...choices.map(({ length }) => length)) + QUOTING_SLACK;
  let quoted: string | undefined = "";
  for await (const chunk of chunks) {
    if (quoted === undefined) {
      yield chunk;
      continue;
    }
    quoted += chunk.text ?? "";
    const choice = textAt(parseJson(quoted));
    const isNoChoice = chunk.end || quoted.length > longest;
    yield choice !== undefined
      ? { ...chunk, text: choice, end: "complete" }
      : { ...chunk, text: isNoChoice ? quoted : undefined };
    if (isNoChoice) quoted = undefined;
  }
}

/** Drops the prefill from the start of a stream, for the servers that send it back. */
export async function* withoutEcho(chunks: AsyncIterable<Chunk>, prefill: string): AsyncGenerator<Chunk> {
  let start: string | undefined = "";
  for await (const chunk of chunks) {
    if (start === undefined) {
      yield chunk;
      continue;
    }
    start += chunk.text ?? "";
    const undecided = start.length < prefill.length && prefill.startsWith(start) && !chunk.end;
    yield { ...chunk, text: undecided ? undefined : start.slice(start.startsWith(prefill) ? prefill.length : 0) };
    if (!undecided) start = undefined;
  }
}
