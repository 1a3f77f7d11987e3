// The stems of words in alphabets other than the Latin. The script tells the language, nearly enough.
import { createRequire } from "node:module";
import { memoize } from "../../core/maps.ts";

type Stemmer = (word: string) => string;

/** Forms that a stemmer leaves apart, such as a verb and its noun, mostly still start alike. */
const ROOT_LENGTH = 5;

const snowball = memoize((language: string): Stemmer =>
  (createRequire(import.meta.url)(`@orama/stemmers/${language}`) as { stemmer: Stemmer }).stemmer
);

/** Takes one word in lower case. The last is the nearest to the word itself. */
export function stemsOf(word: string): string[] {
  const code = word.charCodeAt(0);
  if (code >= 0x370 && code < 0x400) return withRoot(snowball("greek")(word));
  if (code >= 0x400 && code < 0x530) return withRoot(cyrillicStem(word));
  if (code >= 0x590 && code < 0x600) return hebrewStems(word);
  if (code >= 0x600 && code < 0x780) return [arabicStem(word)];
  if (code >= 0x900 && code < 0x980) return withRoot(snowball("indian")(plainDevanagari(word)));
  return withRoot(word);
}

function withRoot(stem: string): string[] {
  return stem.length > ROOT_LENGTH ? [stem.slice(0, ROOT_LENGTH), stem] : [stem];
}

/** The neighbours of Russian share most of its endings, once their vowels are spelt as it spells them. */
function cyrillicStem(word: string): string {
  const stem = snowball("russian")(word.replace(/[ёє]/g, "е").replace(/[ії]/g, "и").replaceAll("\u0301", ""));
  // The vowel of «ошибок» and «список» is gone from their other forms.
  return stem.replace(/(?<=...)[ое](?=[кц]$)/, "");
}

/** Without the dot below, and with one of the two nasal signs: writers differ in both. */
function plainDevanagari(word: string): string {
  return word.replaceAll("\u093c", "").replaceAll("\u0901", "\u0902");
}

/** Snowball's stemmer keeps the article, so this takes off just what is glued to a word. Persian letters count too. */
function arabicStem(word: string): string {
  const plain = word.replace(/[\u0640\u064b-\u065f\u0670]/g, "")
    .replace(/[آأإ]/g, "ا").replace(/[ىی]/g, "ي").replaceAll("ک", "ك").replaceAll("ة", "ه");
  return plain.replace(/^(?:[وف]?[بك]?ال|[وف]?لل)(?=..)|^و(?=....)/, "")
    .replace(/(?<=...)(?:هاي|ها|هم|ان|ات|ون|ين)$/, "")
    .replace(/(?<=..)(?:يه|ه|ي)$/, "");
}

/** A first letter may be a preposition, the article or the word's own, so both readings are kept. */
function hebrewStems(word: string): string[] {
  const stem = word.replace(/[\u0591-\u05c7]/g, "").replace(/(?<=...)(?:ים|ות|ה|ת)$/, "")
    .replace(/[ךםןףץ]$/, (final) => String.fromCharCode(final.charCodeAt(0) + 1));
  return [...new Set([stem.replace(/^(?:[ומש]ה|ו[בל]|[והבלמשכ])(?=...)/, ""), stem])];
}
