// Finds known values in a text: whole, or shortened as test runners print them.
import { addTo } from "../core/maps.ts";
import type { TextSpan } from "../core/text-gate.ts";
import { type KnownValue, looksRandom, MIN_PASSWORD_CHARS } from "./value-kinds.ts";

export interface ValueHit extends TextSpan {
  readonly value: KnownValue;
}

/** Each value is filed under its pieces of this length, so that one pass over a text finds them all. */
const PIECE = MIN_PASSWORD_CHARS;
/** Five bits a character: a hash then holds the last `PIECE` characters and no others. */
const HASH_MASK = (1 << 5 * PIECE) - 1;
const FILTER_BITS = 20;
/** This much of a key is redacted wherever it stands. */
const MIN_PART = 16;
/** And this much beside the mark of a cut. */
const MIN_STUMP = 5;
/** Those of pytest, Jest and most others; unittest's; Node's and our own. */
const CUT = /\.{3}|…|\[\d+ chars\]| ?\[… cut …\] ?/g;
const WORD = /\w/;

export class ValueIndex {
  readonly #values = new Map<string, KnownValue>();
  readonly #pieces = new Map<number, { value: KnownValue; at: number }[]>();
  readonly #filter = new Uint8Array(1 << FILTER_BITS);
  /** Every value between line breaks. */
  #joined = "\n";

  /** False if it was known, and at least as secret. */
  add(value: KnownValue): boolean {
    const known = this.#values.get(value.text);
    if (known && (known.secrecy === "always" || value.secrecy !== "always")) return false;
    this.#values.set(value.text, value);
    this.#joined += `${value.text}\n`;
    for (let at = 0; at + PIECE <= value.text.length; at += PIECE) {
      let hash = 0;
      for (let next = at; next < at + PIECE; next++) hash = roll(hash, value.text.charCodeAt(next));
      addTo(this.#pieces, hash, { value, at });
      this.#filter[slotOf(hash)] = 1;
    }
    return true;
  }

  /** Hits may overlap. */
  find(text: string): ValueHit[] {
    return this.#values.size === 0 ? [] : [...this.findUncut(text), ...this.#findStumps(text)];
  }

  findUncut(text: string): ValueHit[] {
    const hits: ValueHit[] = [];
    const reached = new Map<KnownValue, number>();
    const filter = this.#filter;
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (filter[slotOf(hash)] === 0 || end < PIECE) continue;
      for (const { value, at } of this.#pieces.get(hash) ?? []) {
        const hit = end > (reached.get(value) ?? 0) ? extend(text, end - PIECE, value, at) : undefined;
        if (!hit || !isTelling(text, hit)) continue;
        hits.push(hit);
        reached.set(value, hit.end);
      }
    }
    return hits;
  }

  #findStumps(text: string): ValueHit[] {
    return [...text.matchAll(CUT)].flatMap(({ 0: mark, index }) => {
      const stumps = [this.#stump(text, index, -1), this.#stump(text, index + mark.length, 1)]
        .filter((stump) => stump !== undefined);
      const isPair = stumps.length === 2 && stumps[0].value === stumps[1].value;
      // `loading...` and `...token` are ordinary, even if some password holds that word.
      return isPair
        ? stumps
        : stumps.filter(({ start, end }) => !/^\W*[A-Z]?[a-z]{0,11}\W*$/.test(text.slice(start, end)));
    });
  }

  /** The longest part of a value that starts or ends at `edge`. */
  #stump(text: string, edge: number, direction: 1 | -1): ValueHit | undefined {
    const spanOf = (length: number): TextSpan =>
      direction > 0 ? { start: edge, end: edge + length } : { start: edge - length, end: edge };
    let [length, place] = [MIN_STUMP - 1, -1];
    for (;; length++) {
      const { start, end } = spanOf(length + 1);
      const part = start >= 0 && end <= text.length ? text.slice(start, end) : "\n";
      const found = part.includes("\n") ? -1 : this.#joined.indexOf(part, Math.max(0, place - 1));
      if (found < 0) break;
      place = found;
    }
    const span = spanOf(length);
    if (place < 0 || cutsWord(text, direction > 0 ? span.end : span.start)) return undefined;
    const whole = this.#joined.slice(this.#joined.lastIndexOf("\n", place) + 1, this.#joined.indexOf("\n", place));
    return { ...span, value: this.#values.get(whole)! };
  }
}

function roll(hash: number, code: number): number {
  return (hash << 5 | code & 31) & HASH_MASK;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 32 - FILTER_BITS;
}

/** As far as the text and the value agree around a place in each. */
function extend(text: string, place: number, value: KnownValue, at: number): ValueHit {
  let [back, on] = [0, 0];
  while (at + on < value.text.length && text[place + on] === value.text[at + on]) on++;
  while (back < at && text[place - back - 1] === value.text[at - back - 1]) back++;
  return { start: place - back, end: place + on, value };
}

function isTelling(text: string, { start, end, value }: ValueHit): boolean {
  if (end - start < value.text.length) {
    return end - start >= MIN_PART && value.secrecy === "always" && looksRandom(text.slice(start, end));
  }
  const couldBeWord = value.text.length < 8 || /^([a-z]+|\d+)$/i.test(value.text) && value.text.length < MIN_PART;
  return !couldBeWord || !(cutsWord(text, start) || cutsWord(text, end));
}

function cutsWord(text: string, at: number): boolean {
  // The letter of an escape such as \n starts no word.
  return WORD.test(text[at - 1] ?? "") && WORD.test(text[at] ?? "") && text[at - 2] !== "\\";
}
