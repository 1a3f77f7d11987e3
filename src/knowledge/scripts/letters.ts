// What counts as a letter beyond ASCII, by UTF-16 unit. Ranges are used where they will do: Unicode classes are slow.
import { memoize } from "../../core/maps.ts";

/** The insides of character classes. */
export const HAN: string = "\\u3005-\\u3007\\u3400-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";
export const HIRAGANA: string = "\\u3041-\\u309f";
export const KATAKANA: string = "\\u30a1-\\u30fa\\u30fc-\\u30ff";
export const HANGUL: string = "\\uac00-\\ud7a3";
/** Thai, Lao, Burmese and Khmer: alphabets that are written without spaces. */
export const SOUTHEAST_ASIAN: string = "\\u0e01-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff";
export const UNSPACED: string = HAN + HIRAGANA + KATAKANA + SOUTHEAST_ASIAN;
/** With the digits and the underscore, and the accents that stand apart from their letter. */
export const LATIN: string = "\\w\\u00aa-\\u036f\\u1e00-\\u1eff";

const [UNSEEN, NONE, FOLLOWS, STARTS] = [0, 1, 2, 3];
const roles = new Uint8Array(0x10000);

export function isAscii(text: string): boolean {
  return !/[\x80-\uffff]/.test(text);
}

/** For a unit beyond ASCII. An accent, or the second half of a rare Chinese character, can only go on with a word. */
export function isForeignLetter(code: number, isFirst: boolean): boolean {
  if (roles[code] === UNSEEN) roles[code] = roleOf(code);
  return roles[code] > (isFirst ? FOLLOWS : NONE);
}

function roleOf(code: number): number {
  if ((code >= 0xd840 && code < 0xd8c0) || code === 0xff3f) return STARTS;
  const character = String.fromCharCode(code);
  return /[\p{L}\p{Nd}\u3007]/u.test(character) ? STARTS : /[\p{M}\udc00-\udfff]/u.test(character) ? FOLLOWS : NONE;
}

const BARE_LETTERS: Readonly<Record<string, string>> = Object.fromEntries(
  "ß:ss ẞ:SS æ:ae Æ:Ae œ:oe Œ:Oe ø:o Ø:O đ:d Đ:D ð:d Ð:D ł:l Ł:L þ:th Þ:Th ı:i ə:e Ə:E ħ:h Ħ:H".split(" ")
    .map((pair) => pair.split(":")),
);

const bareLetter = memoize((letter) =>
  letter.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/[^]/g, (base) => BARE_LETTERS[base] ?? base)
);

/** A Latin word as it is typed on an English keyboard: `Größe` is `Grosse`. */
export function withoutAccents(word: string): string {
  let bare = "";
  for (const letter of word) bare += letter < "\x80" ? letter : bareLetter(letter);
  return bare;
}

/** A longer run is data, and the time to cut it grows with its square. */
const MAX_RUN_LENGTH = 2_000;
let segmenter: Intl.Segmenter | undefined;

/** The words of a run of an unspaced script, by the runtime's dictionaries, which take a while to load. */
export function segmentsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  return Array.from(segmenter.segment(run.slice(0, MAX_RUN_LENGTH)), ({ segment }) => segment);
}
