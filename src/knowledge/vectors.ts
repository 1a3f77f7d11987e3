// A text's terms as one row of 32-bit words. A query scans all rows: that takes milliseconds even for a large
// repository, and with no inverted index to maintain, an incremental index is by construction equal to a fresh one.
import { TERM_BITS } from "./terms.ts";

const COUNT_BITS = 32 - TERM_BITS;
const COUNT_MASK = (1 << COUNT_BITS) - 1;
/** Counts are exact up to 16 and rounded down beyond, where BM25 hardly tells them apart. */
const COUNTS: readonly number[] = Array.from(
  { length: COUNT_MASK + 1 },
  (_, code) => code <= 16 ? code : Math.round(16 * 1.35 ** (code - 16)),
);

/** Each field is laid out as: number of distinct terms, number of all terms, one word for each distinct term. */
export function encodeVector(fields: readonly ReadonlyMap<number, number>[]): Uint8Array<ArrayBuffer> {
  const words = new Uint32Array(fields.reduce((size, field) => size + 2 + field.size, 0));
  let at = 0;
  for (const field of fields) {
    const header = at;
    words[header] = field.size;
    at += 2;
    field.forEach((count, term) => {
      words[header + 1] += count;
      words[at++] = term << COUNT_BITS | (count <= 16 ? count : roughCode(count));
    });
  }
  return new Uint8Array(words.buffer);
}

function roughCode(count: number): number {
  let code = COUNT_MASK;
  while (COUNTS[code] > count) code--;
  return code;
}

/** Where the terms of a query occur in one field of many documents, which are numbered from 0. */
export class Matches {
  /** The number of terms in each document. */
  readonly lengths: number[] = [];
  totalLength: number = 0;
  /** For each term of the query: pairs of document number and count. */
  readonly postings: Map<number, number[]>;

  constructor(terms: Iterable<number>) {
    this.postings = new Map([...terms].map((term) => [term, []]));
  }

  /** Adds a document that is at hand as term counts. Its `length` is needed if those are not all its terms. */
  add(counts: ReadonlyMap<number, number>, length?: number): void {
    let sum = 0;
    counts.forEach((count, term) => {
      sum += count;
      this.postings.get(term)?.push(this.lengths.length, count);
    });
    this.lengths.push(length ?? sum);
    this.totalLength += length ?? sum;
  }

  documentsWith(term: number): number[] {
    const [postings, documents] = [this.postings.get(term) ?? [], new Array<number>()];
    for (let i = 0; i < postings.length; i += 2) documents.push(postings[i]);
    return documents;
  }
}

const FILTER_MASK = 0xffff;

/** Adds the documents in `pages`, where they lie end to end, to the matches of each of their fields. */
export function scanVectors(pages: readonly Uint8Array[], fields: readonly Matches[]): void {
  const mayMatch = new Uint8Array(FILTER_MASK + 1);
  for (const { postings } of fields) for (const term of postings.keys()) mayMatch[term & FILTER_MASK] = 1;
  for (const { buffer, byteOffset, length } of pages) {
    // Signed, since half of the unsigned words are too large for the engine's small integers.
    const words = new Int32Array(buffer, byteOffset, length >> 2);
    for (let at = 0; at < words.length;) {
      for (let field = 0; field < fields.length; field++) at = scanField(words, at, mayMatch, fields[field]);
    }
  }
}

/** Returns where the field that starts at `at` ends. */
function scanField(words: Int32Array, at: number, mayMatch: Uint8Array, matches: Matches): number {
  const end = Math.min(words.length, at + 2 + (words[at] >>> 0));
  const document = matches.lengths.push(words[at + 1]) - 1;
  matches.totalLength += words[at + 1];
  for (at += 2; at < end; at++) {
    const term = words[at] >>> COUNT_BITS;
    if (mayMatch[term & FILTER_MASK]) matches.postings.get(term)?.push(document, COUNTS[words[at] & COUNT_MASK]);
  }
  return at;
}
