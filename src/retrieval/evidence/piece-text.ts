// One pass over the text of every piece, noting all that it shares with the task.
import type { SourceFile } from "../../knowledge/source-file.ts";
import { termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import type { Piece } from "./types.ts";

export interface PieceText {
  /** Runs of three words that it shares with the task, as hashes. */
  readonly phrases: ReadonlySet<number>;
  /** Lines that the task quotes whole. */
  readonly quotes: ReadonlySet<string>;
  /** Names of the task that its code uses. */
  readonly mentions: ReadonlySet<string>;
  /** The pieces of its file that define a name that it uses. */
  readonly uses: readonly number[];
  readonly commentShare: number;
  readonly branches: number;
}

const MIN_QUOTE_LENGTH = 16;
const COMMENT_START = /^(?:#(?:[ !#]|$)|\/\/|\/\*|\*(?:[ /]|$))/;
const BRANCH: ReadonlySet<string> = new Set([
  "if",
  "elif",
  "else",
  "for",
  "while",
  "match",
  "switch",
  "case",
  "except",
  "catch",
]);
/** A name that many pieces define, like `__init__`, does not say which is meant. */
const MAX_NAMESAKES = 3;

export class PieceReader {
  /** Every piece read so far is one document. */
  readonly matches: Matches;
  readonly #phrases = new Set<number>();
  readonly #quotes: ReadonlySet<string>;
  readonly #mentions: ReadonlySet<string>;

  constructor(task: TaskAnalysis, terms: readonly number[]) {
    this.matches = new Matches(terms);
    const text = `${task.prose}\n${task.code}`;
    const wholeWords = wordsOf(text).flatMap((word) => termsOfWord(word).at(-1) ?? []);
    for (let i = 2; i < wholeWords.length; i++) {
      this.#phrases.add(phraseHash(wholeWords[i - 2], wholeWords[i - 1], wholeWords[i]));
    }
    const lines = text.split("\n").map((line) => line.replace(/^\s*(?:[-+>]|-*>? *\d+ +\|?)?/, "").trim());
    this.#quotes = new Set(
      lines.filter((line) => line.length >= MIN_QUOTE_LENGTH && !/^(?:from|import|use|#include)\b/.test(line)),
    );
    this.#mentions = new Set(task.mentions.filter(({ asCode }) => asCode).map(({ name }) => name));
  }

  read(source: SourceFile, pieces: readonly Piece[]): PieceText[] {
    const definers = Map.groupBy(pieces.keys(), (i) => source.definitions[pieces[i].definition]?.name);
    for (const [name, found] of definers) {
      if (new Set(found.map((i) => pieces[i].definition)).size > MAX_NAMESAKES) definers.delete(name);
    }
    let inDocstring = false;
    return pieces.map(({ span: [start, end], tokens }, position) => {
      const [phrases, quotes, mentions, uses] = [
        new Set<number>(),
        new Set<string>(),
        new Set<string>(),
        new Set<number>(),
      ];
      const counts = new Map<number, number>();
      let [length, commentTokens, branches, older, last] = [0, 0, 0, 0, 0];
      for (let i = start - 1; i < end; i++) {
        const line = source.lines[i].trim();
        const docQuotes = line.includes('"""') ? line.split('"""').length - 1 : 0;
        const isComment = inDocstring || docQuotes > 0 || COMMENT_START.test(line);
        if (docQuotes % 2 === 1) inDocstring = !inDocstring;
        if (isComment) commentTokens += source.lineTokens[i];
        if (this.#quotes.has(line)) quotes.add(line);
        for (const word of wordsOf(line)) {
          const terms = termsOfWord(word);
          if (terms.length === 0) continue;
          length += terms.length;
          for (const term of terms) if (this.matches.postings.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
          const whole = terms[terms.length - 1];
          const phrase = phraseHash(older, last, whole);
          if (this.#phrases.has(phrase)) phrases.add(phrase);
          older = last;
          last = whole;
          if (isComment) continue;
          if (BRANCH.has(word)) branches++;
          if (this.#mentions.has(word)) mentions.add(word);
          const defining = definers.get(word);
          if (defining && !defining.includes(position)) { for (const other of defining) uses.add(other); }
        }
      }
      this.matches.add(counts, length);
      return { phrases, quotes, mentions, uses: [...uses], commentShare: commentTokens / (tokens || 1), branches };
    });
  }
}

function phraseHash(first: number, second: number, third: number): number {
  return (Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b) ^ third) >> 2;
}
