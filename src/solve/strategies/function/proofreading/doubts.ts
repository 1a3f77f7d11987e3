// Finds likely slips in code, from how surprised the model was by each of its tokens. Most surprise is innocent: a
// new name, or another way to go on. What is left is a token in place of a much likelier one of its own kind.
import { depthChange, maskCode } from "../../../../edits/text/masking.ts";
import { codeLanguageOf } from "../../../../languages/notebook.ts";
import type { WeighedToken } from "../../../../models/types.ts";

export interface Doubt {
  /** The offset of the doubted token in the code. */
  readonly at: number;
  readonly found: string;
  readonly expected: string;
  /** The natural logarithm of how many times likelier the model finds `expected`. */
  readonly surprise: number;
  /** Whether the rest of the line can stay as it is. */
  readonly isSwap: boolean;
}

const KINDS: readonly RegExp[] = [
  /^(true|false)$/i,
  /^(and|or|&&|\|\|)$/,
  /^([<>]=?|[=!]==?|is|in)$/,
  /^([-+*/%]|\/\/|\*\*)$/,
  /^[-+*/%]=$/,
  /^(\+\+|--)$/,
  /^\d+$/,
];
const NEGATION = /^(not|!\(?)$/;
const WORD = /^[A-Za-z_]\w*$/;
const KEYWORD = /^(if|else|elif|for|while|return|raise|throw|yield|from|import|case|range|lambda|new|await|as)$/;
/** Names give more false alarms than operators do. */
const NAME_DISCOUNT = 1;

/** The most surprising first. */
export function findDoubts(path: string, code: string, tokens: readonly WeighedToken[]): Doubt[] {
  const masked = maskCode(codeLanguageOf(path), code);
  const words = new Set(code.match(/[A-Za-z_]\w*/g));
  return tokens.flatMap(({ at, text: found, logprob, rivals }) => {
    const start = at + found.length - found.trimStart().length;
    const before = code.slice(0, start);
    const isCode = found.trim() !== "" && masked.startsWith(found.trim()[0], start) && code.startsWith(found, at);
    // How a statement starts is anyone's guess.
    if (!isCode || /(^|\n)[ \t]*$/.test(before)) return [];
    return rivals.flatMap(({ text: expected, logprob: rivalLogprob }) => {
      const slip = slipOf(before, code.slice(start), found.trim(), expected, words);
      const surprise = rivalLogprob - logprob - (slip === "name" ? NAME_DISCOUNT : 0);
      if (!slip || surprise <= 0) return [];
      const doubt = { at, found, expected, surprise, isSwap: slip === "swap" };
      if (doubt.isSwap || !runsOn(masked, start)) return [doubt];
      return slip === "name" ? asSwap(doubt, code, words) : [];
    });
  }).sort((a, b) => b.surprise - a.surprise);
}

/** Whether the line at this offset ends within other brackets than it began in, so that it cannot be mended alone. */
function runsOn(masked: string, at: number): boolean {
  const line = masked.slice(masked.lastIndexOf("\n", at) + 1).split("\n", 1)[0];
  return depthChange(line.replace(/[{}]/g, "")) !== 0;
}

/** The whole name in place of the doubted one, if only one name fits. */
function asSwap(doubt: Doubt, code: string, words: ReadonlySet<string>): Doubt[] {
  const { at, expected } = doubt;
  const found = /^\s*\w+/.exec(code.slice(at))![0];
  // Names are only known by their ASCII part.
  if (/^[\p{L}$]/u.test(code.slice(at + found.length))) return [];
  const begun = /\w*$/.exec(code.slice(0, at) + expected)![0];
  const names = words.has(begun) ? [begun] : [...words].filter((word) => word.startsWith(begun));
  return names.length === 1
    ? [{ ...doubt, found, expected: expected + names[0].slice(begun.length), isSwap: true }]
    : [];
}

function slipOf(
  before: string,
  rest: string,
  found: string,
  spacedRival: string,
  words: ReadonlySet<string>,
): "swap" | "negation" | "name" | undefined {
  const rival = spacedRival.trim();
  if (rival === "" || rival === found || spacedRival.includes("\n")) return undefined;
  const stem = /^\w/.test(found) ? /\w*$/.exec(before)![0] : "";
  const word = stem + /^\w*/.exec(rest)![0];
  const isWhole = word === "" || word === found || /^\d/.test(word);
  if (isWhole && KINDS.some((kind) => kind.test(found) && kind.test(rival))) return "swap";
  if (!stem && ((isWhole && NEGATION.test(found)) || NEGATION.test(rival))) return "negation";
  // A name that appears for the first time could not have been foreseen.
  const isKnown = WORD.test(word) && new RegExp(`\\b${word}\\b`).test(before.slice(0, before.length - stem.length));
  if (!isKnown || KEYWORD.test(word) || KINDS.some((kind) => kind.test(word))) return undefined;
  if (stem && spacedRival !== rival) return undefined;
  const other = stem + rival;
  if (/^\d+$/.test(other)) return "name";
  const namesAnother = WORD.test(other) && !KEYWORD.test(other) && !word.startsWith(other);
  return namesAnother && [...words].some((known) => known.startsWith(other)) ? "name" : undefined;
}
