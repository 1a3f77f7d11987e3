import { abridge, Refusal } from "../refusal.ts";
import { indentOf, isBlank } from "../text/indentation.ts";

const COMMENT = /^(?:#+|\/\/+|\{?\/\*+|<!--|--|;+|(?=[[(<]?(?:\.{3}|…)))\s*(.*?)\s*(?:\*\/\}?|-->)?$/;
const ELLIPSIS = /^[[(<]?\s*(\.{3}|…)\s*[\])>]?$/;
const EDGE_ELLIPSIS = /^[[(<]?(\.{3}|…)[\s(]|(\.{3}|…)[\])>]?$/;
const CODE = "(code|file|function|method|class|implementation|logic|body|content|line|import|field|test|case)(e?s)?";
const OMISSION = new RegExp(
  `\\b(rest of|remainder|unchanged|as before|same as|omitted|(existing|remaining|previous|original|other|more)( \\w+)? ${CODE})\\b`,
  "i",
);
const NAMES_OMITTED_CODE = new RegExp(
  `^\\W*(todo:? )?(keep |the |all )*((rest|remainder) of (the |your )?(\\w+ )?${CODE}\\b|` +
    `(existing|remaining|previous|original|other) ${CODE}( (goes |go )?here)?\\W*$)`,
  "i",
);
const SAYS_UNCHANGED =
  /^\W*(\w+ ){0,4}(unchanged|as before|as above|omitted|(stay|remain)s? the same)( for brevity)?\W*$/i;
/** Words between two ellipses mark a gap in any language. */
const MARKS_GAP = /^(\.{3}|…)(.+(\.{3}|…)| rest)$|^\W*(snip|etc)\W*$/i;

/** Refuses new text that says "the rest as before" in place of the rest. */
export function checkNoPlaceholder(path: string, before: readonly string[], after: readonly string[]): void {
  const placeholder = findPlaceholder(before, after);
  if (placeholder === undefined) return;
  throw new Refusal(
    `The new code for ${path} leaves something out: ${abridge(placeholder.trim())}\n` +
      "Write every line in full. What you omit would be deleted.",
  );
}

export function findPlaceholder(before: readonly string[], after: readonly string[]): string | undefined {
  const [known, kept] = [before, after].map((lines) => new Set(lines.map((line) => line.trim())));
  const filled = after.filter((line) => !isBlank(line));
  const old = before.filter((line) => !isBlank(line));
  // A comment that only sounds like an omission is one if lines vanish with it.
  const losesLines = old.some((line) => !kept.has(line.trim()));
  const shrinks = losesLines && filled.length <= old.length;
  return filled.find((line, at) => {
    if (known.has(line.trim())) return false;
    const comment = commentIn(line);
    if (comment === undefined) return false;
    if (EDGE_ELLIPSIS.test(comment) && OMISSION.test(comment)) return true;
    if (ELLIPSIS.test(comment)) return losesLines && !isStubBody(filled, at);
    if (losesLines && NAMES_OMITTED_CODE.test(comment)) return true;
    return shrinks && (SAYS_UNCHANGED.test(comment) || MARKS_GAP.test(comment));
  });
}

/** The words of a line that is a comment or a docstring, or one behind filler or an opened block. */
function commentIn(line: string): string | undefined {
  const text = abridge(line.trim())
    .replace(/^("""|''')(.+)\1$/, "# $2")
    .replace(/^pass\s+(?=#)|^.*?[{:;]\s*(?=(#|\/\/|\/\*)\s*(\.{3}|…))/, "");
  return COMMENT.exec(text)?.[1];
}

/** Python's `...` as the whole body of a block. */
function isStubBody(lines: readonly string[], at: number): boolean {
  const opensBlock = at === 0 || /(:|"""|''')\s*$/.test(lines[at - 1]);
  const endsBlock = at === lines.length - 1 || indentOf(lines[at + 1]).length < indentOf(lines[at]).length;
  return lines[at].trim() === "..." && opensBlock && endsBlock;
}
