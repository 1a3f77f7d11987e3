// The one place where a file's bytes become text.
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-lite.js";
import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type { chardet } from "jschardet";

export interface DecodedText {
  /** Without its byte order mark. */
  readonly text: string;
  /** "utf-8", "utf-16le", "utf-16be" or "windows-1252". */
  readonly encoding: string;
}

/** Why `decodeText` gave nothing. */
export const NOT_TEXT: string = "it is binary, or not text in UTF-8, UTF-16 or Windows-1252";

/** Decodes a file as people save them. Returns undefined for binary content. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  // The detector is slow, gives no byte order for a mark, and takes source that starts with "MZ" or "ID3" for binary.
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) && !bytes.includes(0) ? "utf-8" : detectEncoding(bytes));
  if (!encoding) return undefined;
  const text = legacyHookDecode(bytes, encoding);
  return text.includes("\0") ? undefined : { text, encoding };
}

/** The text of a file, which is empty for a binary one. */
export function readTextSync(path: string): string {
  return decodeText(Deno.readFileSync(path))?.text ?? "";
}

let detector: typeof chardet | undefined;

function detectEncoding(bytes: Uint8Array): string | null {
  detector ??= createRequire(import.meta.url)("jschardet").chardet as typeof chardet;
  // Left to choose among all the encodings that it knows, it misreads short Western files.
  const { encoding } = detector.detect(bytes, { includeEncodings: ["utf-16le", "utf-16be", "cp1252"], maxBytes: 1024 });
  return encoding && normalizeEncoding(encoding.replace("16-", "16"));
}
