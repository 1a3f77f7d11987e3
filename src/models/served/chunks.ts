// Mends streams whose text is not quite the reply.
import type { Chunk } from "../backend.ts";
import { parseJson, textAt } from "../json.ts";

/** For servers that constrain by JSON Schema alone. Their reply needs `unquoted`. */
export function choiceSchema(choices: readonly string[]): Record<string, unknown> {
  return { type: "string", enum: choices };
}

/** Ends the reply at its closing quote, since a JSON grammar lets white space follow without end. */
export async function* unquoted(chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  let quoted = "";
  for await (const chunk of chunks) {
    quoted += chunk.text ?? "";
    const choice = textAt(parseJson(quoted));
    if (choice !== undefined) yield { ...chunk, text: choice, end: "complete" };
    else yield { ...chunk, text: chunk.end && quoted };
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
