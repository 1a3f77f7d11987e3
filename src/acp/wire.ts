// Standard input and output as a stream of messages.
import {
  type AnyMessage,
  DEFAULT_MAX_MESSAGE_BYTES,
  ndJsonStream,
  RequestError,
  type Stream,
} from "@agentclientprotocol/sdk";
import { Buffer } from "node:buffer";
import { size } from "../core/format.ts";
import type { Channel } from "../present/stdio.ts";

const NEWLINE = 10;

/** The SDK drops every pending answer when the input ends, so it hears of that only after `beforeEnd`. */
export function openWire(input: AsyncIterable<Uint8Array>, out: Channel, beforeEnd: () => Promise<void>): Stream {
  // An editor's parser may refuse half a surrogate pair, and the whole message with it.
  const wellFormed = (_: string, value: unknown): unknown => typeof value === "string" ? value.toWellFormed() : value;
  const send = (message: AnyMessage): void => out.printExactly(`${JSON.stringify(message, wellFormed)}\n`);
  const refuseLine = (): void => {
    const why = `a message may have at most ${size(DEFAULT_MAX_MESSAGE_BYTES)}. Attach less.`;
    send({ jsonrpc: "2.0", id: null, error: RequestError.invalidRequest(undefined, why).toErrorResponse() });
  };
  const refusals = new WritableStream<Uint8Array>({ write: (line) => out.printExactly(Buffer.from(line).toString()) });
  const { readable } = ndJsonStream(refusals, ReadableStream.from(boundedLines(input, refuseLine)));
  async function* messages(): AsyncGenerator<AnyMessage> {
    try {
      yield* readable;
    } finally {
      await beforeEnd();
    }
  }
  return { readable: ReadableStream.from(messages()), writable: new WritableStream({ write: send }) };
}

/** Leaves out a line that is too long, at which the SDK would end the connection. */
async function* boundedLines(input: AsyncIterable<Uint8Array>, onTooLong: () => void): AsyncGenerator<Uint8Array> {
  let [pieces, length]: [Uint8Array[], number] = [[], 0];
  for await (let rest of input) {
    while (rest.length > 0) {
      const piece = rest.subarray(0, rest.indexOf(NEWLINE) + 1 || rest.length);
      rest = rest.subarray(piece.length);
      length += piece.length;
      if (length <= DEFAULT_MAX_MESSAGE_BYTES) pieces.push(piece);
      else if (pieces.splice(0).length > 0) onTooLong();
      if (piece.at(-1) !== NEWLINE) continue;
      yield Buffer.concat(pieces);
      [pieces, length] = [[], 0];
    }
  }
  yield Buffer.concat(pieces);
}
