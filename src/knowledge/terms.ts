// Search terms: identifiers split at case and underscores, stemmed, plus the joined identifier. The index stores hashes.
import { stemmer } from "stemmer";

/** A term's hash has this many bits; the rest of its 32-bit word in a vector holds its count. */
export const TERM_BITS: number = 27;

const WORD = /[\w\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufdff]+/g;
const ASCII_PART = /[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const ANY_PART = new RegExp(
  String.raw`([${UNSPACED}]+)|\w+(?![^${UNSPACED}\P{L}])|(?:(?![${UNSPACED}])[\p{L}\p{M}])+`,
  "gu",
);
/** Longer runs are data, such as hashes and base64. */
const MAX_WORD_LENGTH = 80;
const MAX_REMEMBERED_WORDS = 150_000;

const rememberedTerms = new Map<string, readonly number[]>();

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The parts of an identifier in lower case: `parseHTTPDate` has `parse`, `http` and `date`. */
export function partsOf(identifier: string): string[] {
  return (identifier.match(ASCII_PART) ?? []).map((part) => part.toLowerCase());
}

/** The hashes of one word's terms. The last is that of the whole word. */
export function termsOfWord(word: string): readonly number[] {
  let terms = rememberedTerms.get(word);
  if (terms === undefined) {
    if (rememberedTerms.size >= MAX_REMEMBERED_WORDS) rememberedTerms.clear();
    terms = splitWord(word).map(hashTerm);
    // A substring would keep the whole file that it came from alive; this makes a copy.
    rememberedTerms.set(` ${word}`.slice(1), terms);
  }
  return terms;
}

export function countTerms(text: string, counts: Map<number, number> = new Map()): Map<number, number> {
  for (const word of wordsOf(text)) {
    for (const term of termsOfWord(word)) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}

/** The term under which a file lists a name that it defines, spelt exactly. */
export function definedNameTerm(name: string): number {
  return hashTerm(`=${name}`);
}

function splitWord(word: string): string[] {
  if (/\W/.test(word)) return [...word.matchAll(ANY_PART)].flatMap(splitForeignPart);
  if (word.length > MAX_WORD_LENGTH) return [];
  const parts = partsOf(word);
  const terms = parts.length > 1 ? [...parts.filter((part) => !/^\d/.test(part)), parts.join("")] : parts;
  return terms.filter((term) => term.length > 1).map(stemmer);
}

/** Scripts that are written without spaces are searched by pairs of characters. */
function splitForeignPart([part, unspaced]: RegExpExecArray): string[] {
  if (!unspaced) return /\W/.test(part) ? [part.toLowerCase()] : splitWord(part);
  return part.length === 1 ? [part] : Array.from({ length: part.length - 1 }, (_, i) => part.slice(i, i + 2));
}

function hashTerm(term: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> (32 - TERM_BITS);
}
