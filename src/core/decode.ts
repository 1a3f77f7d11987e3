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

/** Decodes a file as people save them. As for git, one with a zero character is binary, and gives undefined. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  if (isPlainlyBinary(bytes)) return undefined;
  return decodeAs(bytes, getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252"));
}

/** A quick look at its start, which tells nearly every binary file. */
export function isPlainlyBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 64).includes(0) && !getBOMEncoding(bytes);
}

/** For a file that is meant to be text, such as a task, which may then be UTF-16 without a mark. */
export function decodeKnownText(bytes: Uint8Array): DecodedText | undefined {
  return decodeText(bytes) ?? decodeAs(bytes, detectByteOrder(bytes));
}

/** The text of a file, which is empty for a binary one. */
export function readTextSync(path: string): string {
  return decodeText(Deno.readFileSync(path))?.text ?? "";
}

function decodeAs(bytes: Uint8Array, encoding: string | null): DecodedText | undefined {
  if (!encoding) return undefined;
  const text = legacyHookDecode(bytes, encoding);
  return text.includes("\0") ? undefined : { text, encoding };
}

function detectByteOrder(bytes: Uint8Array): string | null {
  // Loading it takes 60 MB.
  const detector = createRequire(import.meta.url)("jschardet").chardet as typeof chardet;
  const { encoding } = detector.detect(bytes, { includeEncodings: ["utf-16le", "utf-16be", "cp1252"], maxBytes: 1024 });
  return encoding && normalizeEncoding(encoding.replace("16-", "16"));
}
