// One pass over the text of every piece, noting all that it shares with the task.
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

const COMMENT_START = /^(?:#(?:[ !#]|$)|\/\/|\/\*|\*(?:[ /]|$))/;
const BRANCH: ReadonlySet<string> = new Set("if elif else for while match switch case except catch".split(" "));

export class PieceReader {
  /** Every piece read so far is one document. */
  readonly matches: Matches;
  readonly #phrases = new Set<number>();

  constructor(task: TaskAnalysis, terms: readonly number[]) {
    this.matches = new Matches(terms);
    const text = `${task.prose}\n${task.code}`;
    const wholeWords = wordsOf(text).flatMap((word) => termsOfWord(word).at(-1) ?? []);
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
    let [length, commentTokens, branches, older, last] = [0, 0, 0, 0, 0];
    for (let i = piece.span[0] - 1; i < piece.span[1]; i++) {
      const line = source.lines[i];
      if (isComment[i]) commentTokens += source.lineTokens[i];
      forEachWord(line, (from, to) => {
        const terms = termsOfWord(line, from, to);
        if (terms.length === 0) return;
        length += terms.length;
        for (const term of terms) if (this.matches.postings.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
        const phrase = phraseHash(older, last, terms[terms.length - 1]);
        if (this.#phrases.has(phrase)) phrases.add(phrase);
        older = last;
        last = terms[terms.length - 1];
        if (isComment[i]) return;
        const word = line.slice(from, to);
        if (BRANCH.has(word)) branches++;
        else words.add(word);
      });
    }
    this.matches.add(counts, length);
    return { source, piece, phrases, words, commentShare: commentTokens / (piece.tokens || 1), branches };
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
