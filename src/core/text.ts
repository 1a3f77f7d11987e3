export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "latin1";

export interface DecodedText {
  /** Without its byte order mark. */
  readonly text: string;
  readonly encoding: Encoding;
}

const STRICT_UTF8 = new TextDecoder("utf-8", { fatal: true });

/** Decodes a file as people save them. Returns undefined for binary content. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const marked = bytes[0] === 0xff && bytes[1] === 0xfe
    ? "utf-16le"
    : bytes[0] === 0xfe && bytes[1] === 0xff
    ? "utf-16be"
    : undefined;
  if (marked) {
    const text = new TextDecoder(marked).decode(bytes);
    return text.includes("\0") ? undefined : { text, encoding: marked };
  }
  try {
    const text = STRICT_UTF8.decode(bytes);
    return text.includes("\0") ? undefined : { text, encoding: "utf-8" };
  } catch {
    if (bytes.includes(0) || bytes.filter(isControlByte).length > bytes.length / 50) return undefined;
    return { text: new TextDecoder("latin1").decode(bytes), encoding: "latin1" };
  }
}

function isControlByte(byte: number): boolean {
  return byte < 9 || (byte > 13 && byte < 27);
}

/** Lines without their endings, numbered as editors and parsers number them. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : nouns}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
