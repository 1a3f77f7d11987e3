// How closely a piece holds the title's words: near each other, and in its code or only in what is said about it.
import type { Query } from "../../knowledge/bm25.ts";
import { forEachWord, termsOfWord } from "../../knowledge/terms.ts";
import type { PieceText } from "./piece-text.ts";
import type { TermWorth } from "./telling-words.ts";
import type { Signals } from "./types.ts";

const MAX_TERMS = 31;
const COMMENT = /^\s*(?:#[ !#]|\/\/|\/\*|\*[ /]|--\s|""")/;
const BRANCH = /^\W*(?:if|elif|else|while|case|when|unless|match|switch)\b/;

/** Each signal is a share of the title's worth. */
export function titleCloseness(title: Query, worthOf: TermWorth): (text: PieceText) => Signals {
  const terms = [...title.keys()].filter((term) => worthOf(term) > 0).sort((a, b) => worthOf(b) - worthOf(a)).slice(
    0,
    MAX_TERMS,
  );
  const bits = new Map(terms.map((term, i) => [term, 1 << i]));
  const whole = terms.reduce((sum, term) => sum + worthOf(term), 0);
  const shareOf = (held: number): number =>
    held && terms.reduce((sum, term, i) => held & (1 << i) ? sum + worthOf(term) : sum, 0) / whole;

  return ({ source, piece: { span: [start, end] } }) => {
    let [inCode, inComments, inBranches, inStrings, inLine, together, last, older] = [0, 0, 0, 0, 0, 0, 0, 0];
    for (const line of source.lines.slice(start - 1, end)) {
      let held = 0;
      forEachWord(line, (from, to) => {
        for (const term of termsOfWord(line, from, to)) held |= bits.get(term) ?? 0;
      });
      if (held) {
        inLine = Math.max(inLine, shareOf(held));
        together = Math.max(together, shareOf(held | last | older));
        if (COMMENT.test(line)) inComments |= held;
        else if (/["'`]/.test(line)) inStrings |= held;
        else inCode |= held;
        if (BRANCH.test(line)) inBranches |= held;
      }
      [older, last] = [last, held];
    }
    return {
      titleInLine: inLine,
      titleTogether: together,
      titleInCode: shareOf(inCode),
      titleInComments: shareOf(inComments),
      titleInStrings: shareOf(inStrings),
      titleInBranches: shareOf(inBranches),
    };
  };
}
