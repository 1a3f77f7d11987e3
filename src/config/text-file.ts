import { decodeKnownText, NOT_TEXT } from "../core/decode.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { isMissing } from "../core/files.ts";

/** Far more than any config, budget or task, and little enough to hold in memory. */
const MAX_BYTES = 8 << 20;

/** Reads a file that the user wrote, in whatever encoding their editor saved. `what` names it in errors. */
export async function readUserFile(path: string, what: string): Promise<string> {
  try {
    return await readUserText((await Deno.open(path)).readable, `${what} ${path}`);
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
  const decoded = decodeKnownText(await new Blob(chunks).bytes());
  if (!decoded) throw new UsageError(`Could not read ${what}: ${NOT_TEXT}.`, { hint: "Save it as UTF-8 text." });
  return decoded.text;
}

/** Takes the line endings of Unix, Windows and old Macs. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/(\r*\n|\r)$/, "").split(/\r*\n|\r/);
}
