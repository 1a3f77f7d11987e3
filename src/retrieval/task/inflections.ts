// The index stems every Latin word as English. For a task in another language, its other forms are asked for instead.
import { foldName, spellingTerms, wordsOf } from "../../knowledge/terms.ts";
import type { TaskAnalysis } from "./analyse.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Language } from "./latin-languages.ts";

const MAX_WORDS = 30;
const MAX_FORMS = 3;
const MIN_STEM = 4;
const MAX_LETTERS = 40;

/** For each word of the prose, the other forms of it that the source files hold: `Rabatt` for `Rabatten`. */
export async function otherForms(
  { knowledge, isSource }: Lexicon,
  task: TaskAnalysis,
  language: Language,
): Promise<Map<string, string[]>> {
  // A word of a name or a path must stay as it is.
  const exact = new Set(wordsOf([...task.mentions.flatMap((m) => m.asCode ? m.name : []), ...task.paths].join(" ")));
  const words = [...new Set(wordsOf(task.prose))]
    .filter((word) => !exact.has(word) && word.length <= MAX_LETTERS && /^[a-z]{4,}$/.test(foldName(word)))
    .slice(0, MAX_WORDS);
  const guesses = words.map((word) => {
    const folded = foldName(word);
    const halves = language.compounds ? halvesOf(folded) : [];
    return { word, own: termOf(folded), forms: formsOf(word, language), halves };
  });
  const { text } = await knowledge.matchFiles(
    guesses.flatMap(({ own, forms, halves }) => [own, ...[...forms, ...halves.flat()].map(termOf)]),
  );
  const holders = (form: string): number => text.documentsWith(termOf(form)).filter(isSource).length;
  return new Map(guesses.flatMap(({ word, own, forms, halves }) => {
    // Of the guesses that share a term, the shortest stays.
    const byTerm = new Map(
      forms.filter(holders).sort((a, b) => b.length - a.length).map((form) => [termOf(form), form]),
    );
    byTerm.delete(own);
    const held = [...byTerm.values()].sort((a, b) => holders(b) - holders(a)).slice(0, MAX_FORMS);
    const found = held.length > 0 || holders(foldName(word)) > 0
      ? held
      : halves.find((two) => two.every(holders)) ?? [];
    return found.length > 0 ? [[word, found]] : [];
  }));
}

function termOf(folded: string): number {
  return spellingTerms(folded).asWord;
}

function formsOf(written: string, { endings, compounds }: Language): string[] {
  const word = foldName(written);
  // An umlaut is also typed as two letters, and a Dutch or German participle starts with "ge".
  const umlauts = [foldName(written.replace(/[äöü]/gi, "$&e")), word.replace(/([aou])e/g, "$1")];
  const spellings = compounds ? [word, ...umlauts, word.replace(/^ge/, "")] : [word];
  const stems = [...new Set(spellings)].flatMap((spelling) =>
    ["", ...endings].filter((ending) => spelling.endsWith(ending) && spelling.length - ending.length >= MIN_STEM)
      .map((ending) => spelling.slice(0, spelling.length - ending.length))
  );
  return [...new Set(stems.flatMap((stem) => [stem, ...endings.map((ending) => stem + ending)]))];
}

/** Each way to cut a compound in two, with or without the letter that joins them. */
function halvesOf(word: string): [string, string][] {
  const cuts = Array.from({ length: Math.max(0, word.length - 2 * MIN_STEM + 1) }, (_, i) => MIN_STEM + i).reverse();
  return cuts.flatMap((cut) =>
    [...new Set([word.slice(0, cut), word.slice(0, cut).replace(/(?<=....)[sn]$/, "")])]
      .map((first): [string, string] => [first, word.slice(cut)])
  );
}
