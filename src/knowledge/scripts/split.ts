// The terms of a word that is not all ASCII. It may hold several scripts, and where they have no spaces, a whole clause.
import {
  HAN,
  HANGUL,
  HIRAGANA,
  isAscii,
  KATAKANA,
  LATIN,
  segmentsOf,
  SOUTHEAST_ASIAN,
  UNSPACED,
  withoutAccents,
} from "./letters.ts";
import { stemsOf } from "./stems.ts";

type Split = (word: string) => string[];

const RUN = new RegExp(
  `([${LATIN}]+)|([${HAN}]+)|([${KATAKANA}]+|[${HIRAGANA}]+)|([${HANGUL}]+)|([${SOUTHEAST_ASIAN}]+)|` +
    `[^\\0-\\x7f${UNSPACED}${HANGUL}]+`,
  "gu",
);
/** In so short a word, or with the marks of Vietnamese, the accents are what tells it from others. */
const NEEDS_ACCENTS = /^[^_]{2,4}$|[ơư\u1ea0-\u1ef9]/i;
/** The particles after a noun, and the forms of the verbs that make a verb of one. */
const KOREAN_ENDING =
  /(?<=..)(?:[하되된됩한할합해했됐함됨]|입니다|시키).*$|(?<=.)들?(?:에서|에게|으로|부터|까지|보다|처럼)[는도의만]?$|(?<=..)들?(?:에[는도]?|[은는이가을를의와과로도만])$/;
const KOREAN_PARTICLE = /^.[은는이가을를의에와과로도만]$/;

/** `splitAscii` gives the terms of an ASCII word, which a Latin word shares with its spelling without accents. */
export function splitForeignWord(word: string, splitAscii: Split): string[] {
  const terms: string[] = [];
  for (const [run, latin, han, kana, hangul, asian] of word.normalize("NFKC").matchAll(RUN)) {
    if (latin) terms.push(...latinTerms(run, splitAscii));
    else if (han) { for (const term of hanTerms(run)) terms.push(term); }
    else if (kana) { for (const term of pairsOf([...run.replace(/(?<=..)ー$/, "")])) terms.push(term); }
    else if (hangul) { for (const term of koreanTerms(run)) terms.push(term); }
    else if (asian) { for (const term of segmentsOf(withWholeVowels(run))) terms.push(term); }
    else for (const part of partsByCase(run)) if (part.length > 1) terms.push(...stemsOf(part));
  }
  return terms;
}

function latinTerms(run: string, splitAscii: Split): string[] {
  if (isAscii(run)) return splitAscii(run);
  const bare = withoutAccents(run);
  if (!isAscii(bare)) return bare.length > 1 ? [bare.toLowerCase()] : [];
  return NEEDS_ACCENTS.test(run) ? [run.replaceAll("İ", "i").toLowerCase(), ...splitAscii(bare)] : splitAscii(bare);
}

/**
 * A dictionary cuts the same word differently in different sentences, and lacks the words of a trade. Most words have
 * one character or two, so each character and each pair is a term.
 */
function hanTerms(run: string): string[] {
  const characters = [...run];
  return [...characters, ...pairsOf(characters)];
}

/** A noun of one syllable with its particle looks like a noun of two, so both readings are kept. */
function koreanTerms(run: string): string[] {
  const stem = run.replace(KOREAN_ENDING, "");
  if (stem.length === 1) return [stem];
  return KOREAN_PARTICLE.test(stem) ? [stem[0], stem] : pairsOf([...stem]);
}

function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, i) => characters[i] + character);
}

/** Normalising takes apart a vowel of Thai and of Lao, which the dictionaries know only whole. */
function withWholeVowels(run: string): string {
  return run.replaceAll("\u0e4d\u0e32", "\u0e33").replaceAll("\u0ecd\u0eb2", "\u0eb3");
}

/** In lower case. */
function partsByCase(run: string): string[] {
  const lower = run.toLowerCase();
  return lower.endsWith(run.slice(1)) ? [lower] : run.split(/(?<=\p{Ll})(?=\p{Lu})/u).map((part) => part.toLowerCase());
}
