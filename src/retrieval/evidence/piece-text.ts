// One pass over the text of every piece, noting all that it shares with the task.
import { SliceCache } from "../../core/slice-cache.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { forEachWord, termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import { cutIntoPieces } from "./pieces.ts";
import type { Piece } from "./types.ts";

export interface PieceText {
  readonly source: SourceFile;
  readonly piece: Piece;
  /** Runs of three words that it shares with the task, as hashes. */
  readonly phrases: ReadonlySet<number>;
  /** The words of its code, comments aside. */
  readonly words: ReadonlySet<string>;
  readonly commentShare: number;
  readonly branches: number;
}

/** Words repeat, so what each means to the task is worked out once. */
interface Word {
  readonly text: string;
  /** How many it has. */
  readonly terms: number;
  readonly whole: number;
  /** Those of its terms that the task has too. */
  readonly shared: readonly number[] | undefined;
  readonly endsPhrases: boolean;
  readonly isBranch: boolean;
  /** The last whose code held it. */
  lastPiece: number;
}

const COMMENT_START = /^(?:#(?:[ !#]|$)|\/\/|\/\*|\*(?:[ /]|$))/;
const BRANCH: ReadonlySet<string> = new Set("if elif else for while match switch case except catch".split(" "));

export class PieceReader {
  /** Every piece read so far is one document. */
  readonly matches: Matches;
  readonly #phrases = new Set<number>();
  readonly #taskWords: ReadonlySet<number>;
  readonly #words: Word[] = [];
  readonly #wordNumbers = new SliceCache((text) => this.#words.push(this.#describe(text)) - 1, 15);

  constructor(task: TaskAnalysis, terms: readonly number[]) {
    this.matches = new Matches(terms);
    const text = `${task.prose}\n${task.code}`;
    const wholeWords = wordsOf(text).flatMap((word) => termsOfWord(word).at(-1) ?? []);
    this.#taskWords = new Set(wholeWords);
    for (let i = 2; i < wholeWords.length; i++) {
      this.#phrases.add(phraseHash(wholeWords[i - 2], wholeWords[i - 1], wholeWords[i]));
    }
  }

  read(source: SourceFile): PieceText[] {
    const isComment = commentLines(source.lines);
    return cutIntoPieces(source).map((piece) => this.#readPiece(source, piece, isComment));
  }

  #readPiece(source: SourceFile, piece: Piece, isComment: readonly boolean[]): PieceText {
    const [phrases, words] = [new Set<number>(), new Set<string>()];
    const counts = new Map<number, number>();
    const number = this.matches.lengths.length;
    let [length, commentTokens, branches, older, last, line, isCode] = [0, 0, 0, 0, 0, "", true];
    const readWord = (from: number, to: number): void => {
      const word = this.#words[this.#wordNumbers.get(line, from, to)];
      if (word.terms === 0) return;
      length += word.terms;
      if (word.shared) word.shared.forEach((term) => counts.set(term, (counts.get(term) ?? 0) + 1));
      const phrase = phraseHash(older, last, word.whole);
      if (word.endsPhrases && this.#phrases.has(phrase)) phrases.add(phrase);
      older = last;
      last = word.whole;
      if (!isCode) return;
      if (word.isBranch) branches++;
      else if (word.lastPiece !== number) words.add(word.text);
      word.lastPiece = number;
    };
    for (let i = piece.span[0] - 1; i < piece.span[1]; i++) {
      isCode = !isComment[i];
      if (!isCode) commentTokens += source.lineTokens[i];
      forEachWord(line = source.lines[i], readWord);
    }
    this.matches.add(counts, length);
    return { source, piece, phrases, words, commentShare: commentTokens / (piece.tokens || 1), branches };
  }

  #describe(text: string): Word {
    const terms = termsOfWord(text);
    const [shared, whole] = [terms.filter((term) => this.matches.postings.has(term)), terms.at(-1) ?? 0];
    return {
      text,
      terms: terms.length,
      whole,
      shared: shared.length > 0 ? shared : undefined,
      endsPhrases: this.#taskWords.has(whole),
      isBranch: BRANCH.has(text),
      lastPiece: -1,
    };
  }
}

/** By how lines start, which is near enough in all the languages. */
function commentLines(lines: readonly string[]): boolean[] {
  let inDocstring = false;
  return lines.map((line) => {
    const docQuotes = line.includes('"""') ? line.split('"""').length - 1 : 0;
    const isComment = inDocstring || docQuotes > 0 || COMMENT_START.test(line.trimStart());
    if (docQuotes % 2 === 1) inDocstring = !inDocstring;
    return isComment;
  });
}

function phraseHash(first: number, second: number, third: number): number {
  return (Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b) ^ third) >> 2;
}
