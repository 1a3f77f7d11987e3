// Search terms: identifiers split at case and underscores, stemmed, plus the joined identifier. The index stores hashes.
import { stemmer } from "stemmer";
import { SliceCache } from "../core/slice-cache.ts";
import { isAscii, isForeignLetter, withoutAccents } from "./scripts/letters.ts";
import { splitForeignWord } from "./scripts/split.ts";

/** A term's hash has this many bits; the rest of its 32-bit word in a vector holds its count. */
export const TERM_BITS: number = 27;

const ASCII_PART = /[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g;
/** Longer runs are data, such as hashes and base64. */
const MAX_WORD_LENGTH = 80;
const MAX_REMEMBERED_WORDS = 200_000;

/** The terms of each word that `wordNumbers` has seen, by its number. */
const knownWords: (readonly number[])[] = [];
const wordNumbers = new SliceCache(numberWord);
/** Translations have more words than the cache has slots, and stemming one again costs more than this map. */
const foreignNumbers = new Map<string, number>();
/** A longer slice would keep its whole file in memory. */
const MAX_KEPT_LENGTH = 12;

export function wordsOf(text: string): string[] {
  const words: string[] = [];
  forEachWord(text, (start, end) => words.push(text.slice(start, end)));
  return words;
}

export function forEachWord(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < text.length; start++) {
    let end = start;
    while (end < text.length && isWordCode(text.charCodeAt(end), end === start)) end++;
    if (end > start) visit(start, end);
    start = end;
  }
}

/** Letters, digits and the underscore. */
function isWordCode(code: number, isFirst: boolean): boolean {
  if (code < 0x80) return ((code | 0x20) - 0x61) >>> 0 < 26 || (code - 0x30) >>> 0 < 10 || code === 0x5f;
  return isForeignLetter(code, isFirst);
}

/** The parts of an identifier in lower case: `parseHTTPDate` has `parse`, `http` and `date`. */
export function partsOf(identifier: string): string[] {
  return (identifier.match(ASCII_PART) ?? []).map((part) => part.toLowerCase());
}

/** The hashes of the terms of one word, or of the word at `text[start, end)`. The last is that of the whole word. */
export function termsOfWord(text: string, start: number = 0, end: number = text.length): readonly number[] {
  forgetWordsIfMany();
  return knownWords[wordNumbers.get(text, start, end)];
}

/** By word number; all zero between calls of `countTerms`. */
let tallies = new Uint32Array(1024);

export function countTerms(text: string, counts: Map<number, number> = new Map()): Map<number, number> {
  forgetWordsIfMany();
  // Words repeat, so each is tallied in an array and touches the slower map only once.
  const seen: number[] = [];
  forEachWord(text, (start, end) => {
    const word = wordNumbers.get(text, start, end);
    if (word >= tallies.length) {
      const smaller = tallies;
      (tallies = new Uint32Array(word * 2)).set(smaller);
    }
    if (tallies[word]++ === 0) seen.push(word);
  });
  for (const word of seen) {
    for (const term of knownWords[word]) counts.set(term, (counts.get(term) ?? 0) + tallies[word]);
    tallies[word] = 0;
  }
  return counts;
}

function forgetWordsIfMany(): void {
  if (knownWords.length < MAX_REMEMBERED_WORDS) return;
  knownWords.length = 0;
  wordNumbers.clear();
  foreignNumbers.clear();
}

/** The term under which a file lists a name that it defines, spelt exactly. */
export function definedNameTerm(name: string): number {
  return hashTerm(`=${name}`);
}

/** The same for a name in any case, with or without underscores, and in any inflection: `getSizeOf` is `getsizeof`. */
export function foldedNameTerm(name: string): number {
  return spellingTerms(foldName(name)).asName;
}

export function foldName(name: string): string {
  return (isAscii(name) ? name : withoutAccents(name)).toLowerCase().replace(/[_-]/g, "");
}

/** The terms that a folded name has as a definition and as a whole word. Nothing is remembered, so guesses are cheap. */
export function spellingTerms(folded: string): { readonly asName: number; readonly asWord: number } {
  const stem = stemmer(folded);
  return { asName: hashTerm(`~${stem}`), asWord: hashTerm(stem) };
}

function numberWord(word: string): number {
  if (!/\W/.test(word)) return knownWords.push(splitAsciiWord(word).map(hashTerm)) - 1;
  const number = foreignNumbers.get(word) ?? knownWords.push(splitForeignWord(word, splitAsciiWord).map(hashTerm)) - 1;
  if (word.length <= MAX_KEPT_LENGTH) foreignNumbers.set(word, number);
  return number;
}

function splitAsciiWord(word: string): string[] {
  if (word.length > MAX_WORD_LENGTH) return [];
  const parts = partsOf(word);
  const terms = parts.length > 1 ? [...parts.filter((part) => !/^\d/.test(part)), parts.join("")] : parts;
  return terms.filter((term) => term.length > 1).map(stemmer);
}

function hashTerm(term: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> (32 - TERM_BITS);
}

/** The term of a word as a whole, or 0 for a word that is not indexed. */
export function wholeTerm(word: string): number {
  return termsOfWord(word).at(-1) ?? 0;
}
