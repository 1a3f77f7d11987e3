// A file as lines that turn back into the very bytes they came from.
import { Buffer } from "node:buffer";
import { decodeText, type Encoding } from "../../core/text.ts";
import { sameBytes } from "../../workspace/file-change.ts";
import { Refusal } from "../refusal.ts";

export interface Line {
  readonly text: string;
  /** Empty on a last line that has none. */
  readonly ending: string;
}

export interface TextFile {
  readonly path: string;
  readonly encoding: Encoding;
  readonly hasByteOrderMark: boolean;
  readonly lines: readonly Line[];
}

export function decodeFile(path: string, bytes: Uint8Array): TextFile {
  const decoded = decodeText(bytes);
  if (!decoded) throw new Refusal(`${path} is a binary file and cannot be edited.`);
  const { text, encoding } = decoded;
  const hasByteOrderMark = encoding === "utf-8" ? sameBytes(bytes.subarray(0, 3), UTF8_MARK) : encoding !== "latin1";
  const parts = text.split(/(\r?\n)/);
  const lines: Line[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    if (parts[at] || parts[at + 1]) lines.push({ text: parts[at], ending: parts[at + 1] ?? "" });
  }
  const file = { path, encoding, hasByteOrderMark, lines };
  if (!sameBytes(encodeFile(file), bytes)) throw new Refusal(`${path} is damaged ${encoding} and cannot be edited.`);
  return file;
}

const UTF8_MARK: Uint8Array = Uint8Array.of(0xef, 0xbb, 0xbf);

export function encodeFile(file: TextFile): Uint8Array {
  const text = (file.hasByteOrderMark ? "\uFEFF" : "") + file.lines.map((line) => line.text + line.ending).join("");
  if (!text.isWellFormed() || text.includes("\0")) {
    throw new Refusal(`The new text for ${file.path} holds a broken or NUL character. Write it as an escape.`);
  }
  if (file.encoding === "utf-8") return new TextEncoder().encode(text);
  if (file.encoding === "latin1") return encodeLatin1(file.path, text);
  const units = Buffer.from(text, "utf16le");
  return new Uint8Array(file.encoding === "utf-16be" ? units.swap16() : units);
}

function encodeLatin1(path: string, text: string): Uint8Array {
  // The decoder reads some bytes as Windows-1252, so its own table is the only exact inverse.
  const table = new TextDecoder("latin1").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (character) => {
    const byte = table.indexOf(character);
    if (byte < 0) throw new Refusal(`${path} is encoded in Latin-1, which has no "${character}". Use ASCII instead.`);
    return byte;
  });
}

export function textsOf(file: TextFile): string[] {
  return file.lines.map((line) => line.text);
}

/** Replaces lines `start` to `end` (0-based, exclusive). A line without an ending takes that of its neighbour. */
export function spliceLines(file: TextFile, start: number, end: number, middle: readonly Line[]): TextFile {
  const all = [...file.lines.slice(0, start), ...middle, ...file.lines.slice(end)];
  let ending = all.find((line) => line.ending)?.ending ?? file.lines.find((line) => line.ending)?.ending ?? "\n";
  const lines = all.map(({ text, ending: own }) => ({ text, ending: ending = own || ending }));
  return withFinalNewline({ ...file, lines }, file.lines.at(-1)?.ending !== "" || all.at(-1)?.ending !== "");
}

export function withFinalNewline(file: TextFile, present: boolean): TextFile {
  const last = file.lines.at(-1);
  if (!last) return file;
  const ending = present ? last.ending || file.lines.at(-2)?.ending || "\n" : "";
  return { ...file, lines: file.lines.with(-1, { text: last.text, ending }) };
}
