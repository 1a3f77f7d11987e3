import { firstHash, HASH_SEED, secondHash, SliceCache } from "./slice-cache.ts";
import { splitLines } from "./text.ts";
import { countPiece, loadVocabulary, type Vocabulary } from "./vocabulary.ts";

// How o200k_base splits text before it merges bytes: words with one leading sign, short numbers, signs, white space.
const UPPER = String.raw`\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}`;
const LOWER = String.raw`\p{Ll}\p{Lm}\p{Lo}\p{M}`;
let unicodePiece: RegExp | undefined;
// Without Unicode classes the same pattern runs several times faster, and takes no 20 ms to compile.
const ASCII_PIECE = piecePattern("A-Z", "a-z", "A-Za-z", "0-9", String.raw`\t-\r `, "y");
/** Dashes, quotes, arrows and mathematical signs are plain signs to either pattern. */
const NEEDS_UNICODE = /[\u0080-\u200f\u2028-\u218f\u2308-\uffff]/;

function pieceFor(chunk: string): RegExp {
  if (!NEEDS_UNICODE.test(chunk)) return ASCII_PIECE;
  return unicodePiece ??= piecePattern(UPPER, LOWER, "\\p{L}", "\\p{N}", "\\p{White_Space}", "uy");
}

function piecePattern(
  upper: string,
  lower: string,
  letter: string,
  digit: string,
  space: string,
  flags: string,
): RegExp {
  const lead = `[^\\r\\n${letter}${digit}]?`;
  const contraction = "(?:'(?:[sSſdDmMtT]|[lL][lL]|[vVrR][eE]))?";
  const alternatives = [
    `${lead}[${upper}]*[${lower}]+${contraction}`,
    `${lead}[${upper}]+[${lower}]*${contraction}`,
    `[${digit}]{1,3}`,
    ` ?[^${space}${letter}${digit}]+[\\r\\n/]*`,
    `[${space}]*[\\r\\n]+`,
    `[${space}]+(?![^${space}])`,
    `[${space}]+`,
  ];
  return new RegExp(alternatives.join("|"), flags);
}

let vocabulary: Vocabulary | null | undefined;

function vocabularyOrNull(): Vocabulary | null {
  if (vocabulary === undefined) {
    try {
      vocabulary = loadVocabulary();
    } catch {
      vocabulary = null;
    }
  }
  return vocabulary;
}

/** True when the tokenizer could not load, and every count is `estimateTokens`. */
export function tokensAreEstimated(): boolean {
  return vocabularyOrNull() === null;
}

const chunkCounts = new SliceCache(countChunk);
const [NO_CHARACTER, NEWLINE, APOSTROPHE] = [-1, 10, 39];

/** The o200k_base tokens of any text. Special-token strings count as the ordinary text that they are. */
export function countTokens(text: string): number {
  if (text === "") return 0;
  if (!vocabularyOrNull()) return estimateTokens(text);
  return countParts(text, NO_CHARACTER)[0];
}

/** The tokens of each of `splitLines(text)`, with a line break. */
export function countLineTokens(text: string): number[] {
  if (text === "") return [];
  if (!vocabularyOrNull()) return splitLines(text).map((line) => estimateTokens(`${line}\n`));
  return countParts(text.replaceAll("\r\n", "\n") + (text.endsWith("\n") ? "" : "\n"), NEWLINE);
}

/** Counts apart each stretch that ends with the character `last`, or with the text. */
function countParts(text: string, last: number): number[] {
  const counts: number[] = [];
  // No token spans the end of a word or the start of a space between words, so the text is counted in such chunks.
  for (let i = 0, start = 0, count = 0, previous = 0, first = HASH_SEED, second = HASH_SEED; i < text.length;) {
    const code = text.charCodeAt(i);
    const endsWord = isAsciiWordCode(previous) && code < 0x80 && !isAsciiWordCode(code) && code !== APOSTROPHE;
    if (endsWord || (code === 0x20 && previous >= 0xc0 && previous < 0x1680)) {
      count += chunkCounts.getHashed(first, second, text, start, i);
      start = i;
      first = second = HASH_SEED;
    }
    first = firstHash(first, code);
    second = secondHash(second, code);
    previous = code;
    if (++i === text.length || code === last) {
      counts.push(count + chunkCounts.getHashed(first, second, text, start, i));
      start = i;
      count = 0;
      first = second = HASH_SEED;
    }
  }
  return counts;
}

function isAsciiWordCode(code: number): boolean {
  return ((code | 0x20) - 0x61) >>> 0 < 26 || (code - 0x30) >>> 0 < 10;
}

function countChunk(chunk: string): number {
  const pattern = pieceFor(chunk);
  let count = 0;
  for (let start = 0; start < chunk.length; start = pattern.lastIndex) {
    pattern.lastIndex = start;
    if (!pattern.test(chunk)) return count + new TextEncoder().encode(chunk.slice(start)).length;
    count += countPiece(vocabulary!, chunk, start, pattern.lastIndex);
  }
  return count;
}

/** A count on the high side from characters alone: half a token for an ASCII letter or space, else one for each byte. */
export function estimateTokens(text: string): number {
  const cheap = text.match(/[A-Za-z ]/g)?.length ?? 0;
  return new TextEncoder().encode(text).length - Math.floor(cheap / 2);
}

/** The longest run of whole lines from the start of `text` that fits `maxTokens`. */
export function truncateToTokens(text: string, maxTokens: number): string {
  if (countTokens(text) <= maxTokens) return text;
  const lines = text.split(/(?<=\n)/);
  let fits = 0;
  for (let tooMany = lines.length; tooMany - fits > 1;) {
    const middle = (fits + tooMany) >> 1;
    if (countTokens(lines.slice(0, middle).join("")) <= maxTokens) fits = middle;
    else tooMany = middle;
  }
  return lines.slice(0, fits).join("");
}
