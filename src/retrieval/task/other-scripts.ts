// What a task needs when it is not all ASCII: one spelling, spaces between its words, and names and paths in its letters.
import { HANGUL, isAscii, segmentsOf, UNSPACED } from "../../knowledge/scripts/letters.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { forEachWord } from "../../knowledge/terms.ts";

/** Code is glued to the words of these scripts. */
const GLUING = UNSPACED + HANGUL;
const GLUING_RUN = new RegExp(`[${GLUING}]+`, "gu");
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const MAX_NAME_SEGMENTS = 4;
const MAX_NAMES = 200;
const MAX_PATH_STARTS = 12;

/** Composes accents, and narrows the full-width letters and the signs of a name, a path and a call. */
export function normalised(text: string): string {
  if (isAscii(text)) return text;
  return text.normalize()
    .replace(/[Ａ-Ｚａ-ｚ０-９＿／｀\u3000\uff66-\uff9f]+|（）/g, (wide) => wide.normalize("NFKC"))
    .replace(/(?<=\w)．(?=\w)/g, ".");
}

/** Takes the stop words out of the scripts that have no spaces, and sets code apart from them. */
export function spacedOut(text: string): string {
  if (isAscii(text)) return text;
  return text.replace(GLUING_RUN, " $& ").replace(
    UNSPACED_RUN,
    (run) => segmentsOf(run).map((word) => isStopWord(word) ? " " : word).join(""),
  );
}

export interface ForeignName {
  readonly name: string;
  readonly asCode: boolean;
}

/** What may be an identifier with letters beyond ASCII, or an owner and its member. */
export function foreignNames(text: string, isCode: boolean): ForeignName[] {
  if (isAscii(text)) return [];
  const names: ForeignName[] = [];
  let [owner, ownerEnd] = ["", -2];
  forEachWord(text, (start, end) => {
    const name = text.slice(start, end);
    const isMember = start === ownerEnd + 1 && text[ownerEnd] === ".";
    const isGlued = name.search(GLUING_RUN) >= 0;
    const isClause = !isCode && (isGlued || owner.search(GLUING_RUN) >= 0);
    if (isMember && !isAscii(owner + name)) names.push({ name: `${owner}.${name}`, asCode: !isClause });
    [owner, ownerEnd] = [name, end];
    if (isAscii(name)) return;
    const isMarked = isCode || (!isGlued && (isMember || text[end] === "(" || /_|\p{Ll}\p{Lu}/u.test(name)));
    if (isMarked || !isStopWord(name)) names.push({ name, asCode: isMarked });
    if (isGlued && !isCode && names.length < MAX_NAMES) {
      names.push(...spansOf(name).map((span) => ({ name: span, asCode: false })));
    }
  });
  return names.slice(0, MAX_NAMES);
}

/** Nothing marks where a name ends in a clause, so any few words in a row may be one. */
function spansOf(clause: string): string[] {
  const words = segmentsOf(clause).slice(0, MAX_NAMES);
  return words.flatMap((first, at) =>
    isStopWord(first) ? [] : words.slice(at, at + MAX_NAME_SEGMENTS).flatMap((last, more) => {
      const span = words.slice(at, at + more + 1).join("");
      return isStopWord(last) || isAscii(span) ? [] : [span];
    })
  );
}

/** Blanks the words that hold an accent or another alphabet, whose ASCII stretches are no names. */
export function withoutForeignWords(text: string): string {
  if (isAscii(text)) return text;
  return text.replace(
    /(?<![\w\u00c0-\u052f\u1e00-\u1eff])\w*[À-ÖØ-öø-\u052f\u1e00-\u1eff][\w\u00c0-\u052f\u1e00-\u1eff]*/g,
    "·",
  );
}

/** Paths with letters beyond ASCII. One that is glued to a clause is given from each word at which it may start. */
export function foreignPaths(text: string): string[] {
  if (isAscii(text)) return [];
  const stretches = text.match(/[\p{L}\p{M}\w./\\@+-]+/gu)?.filter((stretch) => !isAscii(stretch)) ?? [];
  return stretches.flatMap((stretch) => stretch.match(/.*?[^./\\]\.[A-Za-z][A-Za-z0-9]{0,9}(?![\w(]|\.\w)/gy) ?? [])
    .filter((path) => !isAscii(path.split(/[\\/]/).at(-1)!))
    .flatMap((path) => {
      if (/[\\/]/.test(path) || path.search(GLUING_RUN) < 0) return [path];
      const words = segmentsOf(path);
      return words.map((_, at) => words.slice(at).join("")).filter((end) => !isAscii(end)).slice(-MAX_PATH_STARTS);
    });
}
