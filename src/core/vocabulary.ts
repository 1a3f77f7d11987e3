// gpt-tokenizer's o200k_base vocabulary as one flat hash table, kept in the user's cache. The package takes a quarter of
// a second and 100 MB to load, in every thread of every command; the table takes milliseconds and 4 MB.
import { createRequire } from "node:module";
import { join } from "node:path";
import { cacheDir } from "./locations.ts";

export interface Vocabulary {
  /** Open addressing by hash of a token's bytes: its rank plus one below more of the hash, or 0 for an empty slot. */
  readonly slots: Uint32Array;
  /** Where each rank's bytes start in `bytes`, and one more entry for the end. */
  readonly offsets: Uint32Array;
  readonly bytes: Uint8Array;
}

const SLOT_COUNT = 1 << 19;
const RANK_MASK = (1 << 18) - 1;
const NO_RANK = 0x7fffffff;
/** Merging is quadratic, so a longer unbroken run is counted in parts, on the high side. */
const MAX_PIECE_BYTES = 256;
/** What a cut through a run can cost at most, as measured in the tests. */
const CUT_ALLOWANCE = 2;

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_PIECE_BYTES);
const boundaries = new Int32Array(MAX_PIECE_BYTES + 1);
const pairRanks = new Int32Array(MAX_PIECE_BYTES + 1);
/** The rank of each two bytes once it has been looked up, and 0 before: the first 256 ranks are single bytes. */
const ranksOfTwo = new Int32Array(1 << 16);

/** The tokens of `text[start, end)`, which is one piece of the pre-tokenizer's split. */
export function countPiece(vocabulary: Vocabulary, text: string, start: number, end: number): number {
  const length = end - start;
  if (length <= MAX_PIECE_BYTES) {
    let allBits = 0;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(start + i);
      scratch[i] = code;
      allBits |= code;
    }
    if (allBits < 0x80) return countScratch(vocabulary, length);
  }
  let count = -CUT_ALLOWANCE;
  for (let at = start; at < end;) {
    const { read, written } = encoder.encodeInto(text.slice(at, Math.min(end, at + MAX_PIECE_BYTES + 1)), scratch);
    count += countScratch(vocabulary, written) + CUT_ALLOWANCE;
    at += read;
  }
  return count;
}

/** Byte-pair encoding: merges the neighbours that form the lowest-ranked token until none do. */
function countScratch(vocabulary: Vocabulary, length: number): number {
  if (length === 1 || rankOf(vocabulary, 0, length) !== NO_RANK) return 1;
  for (let i = 0; i <= length; i++) boundaries[i] = i;
  for (let i = 0; i < length - 1; i++) {
    pairRanks[i] = ranksOfTwo[scratch[i] << 8 | scratch[i + 1]] ||= rankOf(vocabulary, i, i + 2);
  }
  let parts = length;
  while (parts > 1) {
    let best = 0;
    for (let i = 1; i < parts - 1; i++) if (pairRanks[i] < pairRanks[best]) best = i;
    if (pairRanks[best] === NO_RANK) break;
    for (let i = best + 1; i < parts; i++) {
      boundaries[i] = boundaries[i + 1];
      pairRanks[i] = pairRanks[i + 1];
    }
    parts--;
    if (best < parts - 1) pairRanks[best] = rankOf(vocabulary, boundaries[best], boundaries[best + 2]);
    if (best > 0) pairRanks[best - 1] = rankOf(vocabulary, boundaries[best - 1], boundaries[best + 1]);
  }
  return parts;
}

function rankOf({ slots, offsets, bytes }: Vocabulary, start: number, end: number): number {
  const hash = hashOf(scratch, start, end);
  for (let slot = hash & SLOT_COUNT - 1; slots[slot] !== 0; slot = (slot + 1) % SLOT_COUNT) {
    if ((slots[slot] ^ hash) & ~RANK_MASK) continue;
    const rank = (slots[slot] & RANK_MASK) - 1;
    const offset = offsets[rank];
    if (offsets[rank + 1] - offset !== end - start) continue;
    let i = start;
    while (i < end && scratch[i] === bytes[offset + i - start]) i++;
    if (i === end) return rank;
  }
  return NO_RANK;
}

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Reads the table from the cache, or builds it from gpt-tokenizer and keeps it there. */
export function loadVocabulary(): Vocabulary {
  const path = join(cacheDir(), "o200k_base.v2.table");
  try {
    return parseTable(Deno.readFileSync(path));
  } catch {
    const table = buildTable(createRequire(import.meta.url)("gpt-tokenizer/bpeRanks/o200k_base").default);
    keep(path, table);
    return parseTable(table);
  }
}

// The table's layout, in 32-bit words: token count, checksum of the rest, slots, offsets, bytes.
const HEADER_WORDS = 2;
/** A file is cut short or loses whole sectors, so a few words of each sector tell. */
const CHECKSUM_STRIDE = 31;

function buildTable(tokens: readonly (string | readonly number[])[]): Uint8Array {
  const encoded = tokens.map((token) => typeof token === "string" ? encoder.encode(token) : Uint8Array.from(token));
  const byteCount = encoded.reduce((sum, token) => sum + token.length, 0);
  const words = new Uint32Array(HEADER_WORDS + SLOT_COUNT + tokens.length + 1 + Math.ceil(byteCount / 4));
  words[0] = tokens.length;
  const { slots, offsets, bytes } = viewsOf(words);
  encoded.forEach((token, rank) => {
    bytes.set(token, offsets[rank]);
    offsets[rank + 1] = offsets[rank] + token.length;
    const hash = hashOf(token, 0, token.length);
    let slot = hash & SLOT_COUNT - 1;
    while (slots[slot] !== 0) slot = (slot + 1) % SLOT_COUNT;
    slots[slot] = hash & ~RANK_MASK | rank + 1;
  });
  words[1] = checksum(words);
  return new Uint8Array(words.buffer);
}

function parseTable(table: Uint8Array): Vocabulary {
  const words = new Uint32Array(table.buffer, table.byteOffset, table.length >> 2);
  if (words.length <= SLOT_COUNT || words[1] !== checksum(words)) throw new RangeError("The token table is damaged.");
  return viewsOf(words);
}

function viewsOf(words: Uint32Array): Vocabulary {
  const offsetsStart = HEADER_WORDS + SLOT_COUNT;
  const bytesStart = offsetsStart + words[0] + 1;
  return {
    slots: words.subarray(HEADER_WORDS, offsetsStart),
    offsets: words.subarray(offsetsStart, bytesStart),
    bytes: new Uint8Array(words.buffer, words.byteOffset + bytesStart * 4, (words.length - bytesStart) * 4),
  };
}

function checksum(words: Uint32Array): number {
  let sum = words[0] ^ words.length;
  for (let i = HEADER_WORDS; i < words.length; i += CHECKSUM_STRIDE) sum = (Math.imul(sum, 31) + words[i]) | 0;
  return sum >>> 0;
}

function keep(path: string, table: Uint8Array): void {
  try {
    Deno.mkdirSync(cacheDir(), { recursive: true });
    // A reader that meets a half-written table fails the checksum and builds its own.
    Deno.writeFileSync(path, table);
  } catch {
    // Without a writable cache, counting is as exact and only starts slower.
  }
}
