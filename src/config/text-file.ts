import { Buffer } from "node:buffer";
import { messageOf, UsageError } from "../core/errors.ts";
import { isMissing } from "../core/files.ts";
import { type DecodedText, decodeText } from "../core/text.ts";

/** Far more than any config, budget or task, and little enough to hold in memory. */
const MAX_BYTES = 8 << 20;

/** Reads a file that the user wrote, in whatever encoding their editor saved. `what` names it in errors. */
export async function readUserFile(path: string, what: string): Promise<string> {
  try {
    const file = await Deno.open(path);
    return await readUserText(file.readable, `${what} ${path}`);
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    const reason = isMissing(cause)
      ? "there is no such file"
      : cause instanceof Deno.errors.IsADirectory
      ? "it is a folder"
      : messageOf(cause);
    throw new UsageError(`Could not read ${what} ${path}: ${reason}.`, { cause, hint: "Check the path." });
  }
}

export async function readUserText(stream: ReadableStream<Uint8Array>, what: string): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new UsageError(`Could not read ${what}: it is over 8 MB.`, { hint: "Shorten it." });
    chunks.push(chunk.slice());
  }
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const decoded = decodeText(bytes) ?? decodeUnmarkedUtf16(bytes);
  if (!decoded) throw new UsageError(`Could not read ${what}: it is not text.`, { hint: "Save it as UTF-8 text." });
  return decoded.text;
}

/** Text that is mostly ASCII has a zero in every other byte, on the side that tells the byte order. */
function decodeUnmarkedUtf16(bytes: Uint8Array): DecodedText | undefined {
  const zeros = [0, 1].map((side) => bytes.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (bytes.length % 2 === 1 || Math.max(...zeros) < bytes.length / 4) return undefined;
  return decodeText(Buffer.concat([Uint8Array.from(zeros[1] > zeros[0] ? [0xff, 0xfe] : [0xfe, 0xff]), bytes]));
}

/** Takes the line endings of Unix, Windows and old Macs. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/(\r*\n|\r)$/, "").split(/\r*\n|\r/);
}
