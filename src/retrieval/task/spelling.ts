// The index holds hashes and no words, so a typo is corrected by asking for every spelling one slip away.
import { countTokens } from "../../core/tokens.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { foldName, forEachWord, partsOf, spellingTerms, wordsOf } from "../../knowledge/terms.ts";
import type { TaskAnalysis } from "./analyse.ts";
import type { Lexicon } from "./lexicon.ts";
import { otherForms } from "./inflections.ts";
import { normalised, withoutForeignWords } from "./other-scripts.ts";

/** A shorter word is one slip away from too many others. */
const MIN_LETTERS = 5;
const MAX_LETTERS = 40;
/** The title's come first. A long report has many words that the code lacks, and few of them are typos. */
const MAX_SUSPECTS = 4;
/** How many files are opened to see that a hash stands for the word that was guessed. */
const MAX_WITNESSES = 4;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const AFFIXES = [/s$/, /es$/, /e?d$/, /ing$/, /ly$/, /ers?$/, /(?<=(.))\1(?:ed|ing)$/, /ness$/, /^(?:un|re|non|mis)/];

/** Each spelling that is one slip away from a word, with its terms. */
type Guesses = ReadonlyMap<string, ReturnType<typeof spellingTerms>>;

/**
 * For each word of the task that the repository lacks, the defined name or the word that it is a typo of. In a
 * language other than English, a word is also followed by the forms in which the repository has it.
 * `known`, the matches of the task's own terms, saves a pass over the index.
 */
export async function correctSpelling(
  repository: Lexicon,
  task: TaskAnalysis,
  known?: FileMatches,
): Promise<Map<string, string>> {
  const forms = task.language ? await otherForms(repository, task, task.language) : [];
  const corrections = new Map([...forms].map(([word, others]) => [word, [word, ...others].join(" ")]));
  const suspects = await lackingWords(repository, unusualWords(task).filter((word) => !corrections.has(word)), known);
  if (suspects.length === 0) return corrections;
  const guesses = suspects.map((word): Guesses => new Map(slipsOf(foldName(word)).map((s) => [s, spellingTerms(s)])));
  const terms = guesses.flatMap((each) => [...each.values()].flatMap(({ asName, asWord }) => [asName, asWord]));
  const matches = await repository.knowledge.matchFiles(terms);
  for (const [i, word] of suspects.entries()) {
    if ([...corrections.keys()].some((whole) => partsOf(whole).includes(word))) continue;
    const meant = await definedName(repository, guesses[i], matches) ?? fileName(repository, guesses[i]) ??
      await usedWord(repository, guesses[i], matches);
    if (meant) corrections.set(word, meant);
  }
  return corrections;
}

/** A name with a typo in one of its parts may be new, so it stays beside its correction. */
export function withCorrections(task: string, corrections: ReadonlyMap<string, string>): string {
  const inWord = (word: string): string => {
    const parts = /\W/.test(word) ? [] : partsOf(word);
    const inParts = parts.map((part) => corrections.get(part) ?? part).join("_");
    return corrections.get(word) ?? (inParts === parts.join("_") ? word : `${word} ${inParts}`);
  };
  const text = normalised(task);
  let [corrected, done] = ["", 0];
  forEachWord(text, (start, end) => {
    const word = text.slice(start, end);
    const isGlued = /\W/.test(word) && withoutForeignWords(word) === word;
    corrected += text.slice(done, start) + (isGlued ? word.replace(/\w+/g, inWord) : inWord(word));
    done = end;
  });
  return corrected + text.slice(done);
}

/** Each identifier is followed by its parts: the typo may be in a name that does not exist yet. */
function unusualWords({ title, prose, language, mentions }: TaskAnalysis): string[] {
  const all = wordsOf(`${title}\n${prose}`).filter((word) => /^[A-Za-z_]\w*$/.test(word));
  // The plain words of another language are often one slip away from English ones, and seldom mean the same.
  const words = language ? all.filter((word) => mentions.some(({ name, asCode }) => asCode && name === word)) : all;
  const withParts = words.flatMap((word) => partsOf(word).length > 1 ? [word, ...partsOf(word)] : [word]);
  return [...new Set(withParts)].filter((word) => {
    const letters = word.replace(/[\d_]/g, "").length;
    if (letters < MIN_LETTERS || word.length > MAX_LETTERS || /\d.*[a-z].*\d/i.test(word)) return false;
    return !isStopWord(word) && !isOrdinary(foldName(word));
  });
}

/** The tokenizer's vocabulary is a dictionary that is already loaded, and holds the words of many languages. */
function isOrdinary(word: string): boolean {
  const isToken = (form: string): boolean => form.length > 3 && countTokens(` ${form}`) === 1;
  if (isToken(word) || isToken(word[0].toUpperCase() + word.slice(1))) return true;
  return AFFIXES.some((affix) => {
    const base = word.replace(affix, "");
    return base !== word && (isToken(base) || (/(?:ed|ing|er)$/.test(word) && isToken(`${base}e`)));
  });
}

async function lackingWords({ knowledge }: Lexicon, words: string[], known?: FileMatches): Promise<string[]> {
  if (words.length === 0) return [];
  const terms = words.map((word) => spellingTerms(foldName(word)).asWord);
  const { text } = known ?? await knowledge.matchFiles(terms);
  return words.filter((_, i) => text.postings.get(terms[i])?.length === 0).slice(0, MAX_SUSPECTS);
}

/** Two letters swapped, or one too many, missing or wrong. A wrong first letter makes another word: `setx`, `getx`. */
function slipsOf(word: string): string[] {
  const slips = new Set<string>();
  for (let i = 0; i <= word.length; i++) {
    const [before, letter, after] = [word.slice(0, i), word.charAt(i), word.slice(i + 1)];
    if (/\d/.test(letter)) continue;
    slips.add(before + after).add(before + after.charAt(0) + letter + after.slice(1));
    for (const other of LETTERS) {
      slips.add(before + other + letter + after);
      if (i > 0) slips.add(before + other + after);
    }
  }
  slips.delete(word);
  return [...slips].filter((slip) => slip.length >= MIN_LETTERS);
}

async function definedName(
  repository: Lexicon,
  guesses: Guesses,
  { names }: FileMatches,
): Promise<string | undefined> {
  const definers = [...guesses.values()].map(({ asName }) => names.documentsWith(asName));
  const outlines = await repository.knowledge.outlines(witnesses(repository, definers));
  const defined = [...outlines.values()].flatMap(({ definitions }) => definitions);
  return likeliest(defined.filter(({ kind }) => kind !== "window" && kind !== "section").map((d) => d.name), guesses);
}

function fileName({ sourcesNamed }: Lexicon, guesses: Guesses): string | undefined {
  return likeliest([...sourcesNamed.keys()], guesses);
}

/** A word of the source files, such as a local variable or a word of the comments. */
async function usedWord(repository: Lexicon, guesses: Guesses, { text }: FileMatches): Promise<string | undefined> {
  // In a large repository, some guess shares its hash with a rare word by chance.
  const minHolders = repository.paths.length > 200 ? 2 : 1;
  const holders = [...guesses.values()].map(({ asWord }) => text.documentsWith(asWord).filter(repository.isSource));
  const paths = witnesses(repository, holders.filter((files) => files.length >= minHolders));
  const words = (await repository.knowledge.sources(paths)).flatMap(({ lines }) => wordsOf(lines.join("\n")));
  return likeliest([...new Set(words)].flatMap((word) => [word, ...partsOf(word)]), guesses);
}

/** A few small files from among those that hold each guess, the most widely held guess first. */
function witnesses({ files, paths, isSource }: Lexicon, holders: readonly number[][]): string[] {
  const lists = holders.filter((list) => list.length > 0).sort((a, b) => b.length - a.length).map((list) =>
    list.toSorted((a, b) => Number(isSource(b)) - Number(isSource(a)) || files[a].tokens - files[b].tokens)
  );
  const inTurn = Array.from({ length: MAX_WITNESSES }, (_, turn) => lists.flatMap((list) => list[turn] ?? []));
  return [...new Set(inTurn.flat())].slice(0, MAX_WITNESSES).map((file) => paths[file]);
}

/** The most frequent of the real words that is one of the guesses, or else its singular or plural. */
function likeliest(words: readonly string[], guesses: Guesses): string | undefined {
  const exact = words.filter((word) => guesses.has(foldName(word)));
  const found = exact.length > 0 ? exact : words.filter((word) => {
    const folded = foldName(word);
    return folded.length > MIN_LETTERS && (guesses.has(`${folded}s`) || guesses.has(folded.replace(/s$/, "")));
  });
  return [...Map.groupBy(found, (word) => word)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
