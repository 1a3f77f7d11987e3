// Finds the lines of withheld files in a text, whatever their indentation and whatever stands around them.
import { CLOSING, OPENING } from "../core/edit-markers.ts";
import type { TextSpan } from "../core/text-gate.ts";

export interface LineHit extends TextSpan {
  /** For `has` and `delete`. */
  readonly key: string;
  readonly path: string;
}

interface Candidate extends LineHit {
  readonly line: number;
  /** A word such as `else:`, which says where it comes from only beside another line of a withheld file. */
  readonly isBare: boolean;
}

/** Lines are compared without these, so that one inside a quoted string is found too. */
const GAPS = /[\0- ]+|\\[nrt]?/g;
/** A line is filed under this many of its first characters. A shorter one has to end the line that it is found in. */
const ANCHOR = 12;
const MIN_CHARS = 4;
/** A longer line is also known by its first characters, for where it is cut. */
const HEADS: readonly number[] = [32, 400];
/** What tools print before a line: its number, its file, or the sign of a diff or traceback. */
const GUTTER = /(^[^A-DF-Za-z]*|[:|)\t→│]|-\d+-)\s*$/;
const FEW_WORDS = /^(?=.{0,28}$)[A-Z]?[a-z]+([,.:;]? [A-Z]?[a-z]+)*[,.:;]?$/;
const BARE_WORD = /^\W*([A-Z]?[a-z]{1,12}|[\d.]{1,7})\W*$/;
const BACKSLASH = 92;

export class LineIndex {
  /** The file of each line. The key of a head ends in a line break. */
  readonly #paths = new Map<string, string>();
  readonly #lengths = new Map<number, number[]>();
  /** Where the characters of the line in hand stand, gaps aside. */
  #places = new Int32Array(1_024);

  get isEmpty(): boolean {
    return this.#paths.size === 0;
  }

  add(path: string, text: string): void {
    for (const line of text.split(/\r\n|\r|\n/)) {
      const key = line.replace(GAPS, "");
      if (key.length < MIN_CHARS || !/[\p{L}\d]/u.test(key) || OPENING.test(line) || CLOSING.test(line)) continue;
      let anchor = 0;
      for (let at = 0; at < ANCHOR && at < key.length; at++) anchor = mix(anchor, key.charCodeAt(at));
      const lengths = this.#lengths.get(anchor) ?? [];
      this.#lengths.set(anchor, lengths);
      for (const length of [...HEADS.filter((head) => head < key.length), Math.min(key.length, HEADS.at(-1)!)]) {
        if (!lengths.includes(length)) lengths.push(length);
        const filed = length < key.length ? `${key.slice(0, length)}\n` : key;
        if (!this.#paths.has(filed)) this.#paths.set(filed, path);
      }
    }
  }

  has(key: string): boolean {
    return this.#paths.has(key);
  }

  /** Takes out whatever would be found in this text. Returns whether there was any. */
  admit(text: string): boolean {
    return this.#candidates(text).filter(({ key }) => this.#paths.delete(key)).length > 0;
  }

  /** Hits may overlap. */
  find(text: string): LineHit[] {
    const candidates = this.#candidates(text);
    const lines = new Set(candidates.map(({ line }) => line));
    const whole = new Set(candidates.filter(({ key }) => !key.endsWith("\n")).map(({ start }) => start));
    return candidates.filter(({ key, start, line, isBare }) =>
      key.endsWith("\n") ? !whole.has(start) : !isBare || lines.has(line - 1) || lines.has(line + 1)
    );
  }

  #candidates(text: string): Candidate[] {
    const found: Candidate[] = [];
    if (this.isEmpty) return found;
    for (let start = 0, line = 0; start < text.length; line++) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      this.#searchLine(text, start, end, line, found);
      start = end;
    }
    return found;
  }

  #searchLine(text: string, start: number, end: number, line: number, found: Candidate[]): void {
    if (this.#places.length < end - start) this.#places = new Int32Array(end - start);
    const places = this.#places;
    let count = 0;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === BACKSLASH) at += "nrt".includes(text[at + 1]) ? 1 : 0;
      else if (code > 32) places[count++] = at;
    }
    const isInsideWord = (at: number): boolean =>
      at > 0 && at < count && places[at] === places[at - 1] + 1 &&
      isWordCode(text.charCodeAt(places[at])) && isWordCode(text.charCodeAt(places[at - 1]));
    let squeezed: string | undefined;
    for (let from = 0; from + MIN_CHARS <= count; from++) {
      if (isInsideWord(from)) continue;
      let anchor = 0;
      for (let at = from; at < from + ANCHOR && at < count; at++) anchor = mix(anchor, text.charCodeAt(places[at]));
      const lengths = this.#lengths.get(anchor);
      if (!lengths) continue;
      squeezed ??= text.slice(start, end).replace(GAPS, "");
      for (const length of lengths) {
        const to = from + length;
        const isHead = HEADS.includes(length);
        if (to > count || (!isHead && isInsideWord(to))) continue;
        const key = squeezed.slice(from, to);
        const headOf = isHead && this.#paths.get(`${key}\n`);
        const hit = { start: places[from], line };
        if (headOf) found.push({ ...hit, end: places[count - 1] + 1, key: `${key}\n`, path: headOf, isBare: false });
        const path = this.#paths.get(key);
        if (path === undefined) continue;
        const written = text.slice(hit.start, places[to - 1] + 1);
        const mustStandAlone = length < ANCHOR || FEW_WORDS.test(written);
        if (mustStandAlone && !(to === count && GUTTER.test(text.slice(Math.max(start, hit.start - 80), hit.start)))) {
          continue;
        }
        found.push({ ...hit, end: hit.start + written.length, key, path, isBare: BARE_WORD.test(written) });
      }
    }
  }
}

function mix(hash: number, code: number): number {
  return Math.imul(hash, 31) + code & 0x3fffffff;
}

function isWordCode(code: number): boolean {
  return code >= 97 && code <= 122 || code >= 65 && code <= 90 || code >= 48 && code <= 57 || code === 95;
}
