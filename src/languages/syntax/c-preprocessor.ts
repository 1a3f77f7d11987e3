// Conditionals and macros may stand anywhere in C and C++, and the grammars know them only in a few places.
// Hiding them leaves code that parses, at the same offsets.
import { blank, COMMENT_OR_STRING, DIRECTIVE, hideMacros } from "./c-macros.ts";

export function hidePreprocessor(text: string): string {
  return hideConditionals(hideMacros(text));
}

const NOT_CODE = new RegExp(`${COMMENT_OR_STRING}|${DIRECTIVE}`, "gm");
const CONDITIONAL = new RegExp(
  String.raw`${COMMENT_OR_STRING}|^[ \t]*#[ \t]*(if|el|endif)(?:\\\r?\n|/(?![/*])|/\*.*?\*/(?=[ \t]*\S)|[^/\r\n])*`,
  "gm",
);

/** Keeps every branch, except those that cannot follow the one before, such as two heads of one function. */
function hideConditionals(text: string): string {
  const open: { branchStart: number; isHidden: boolean; isDead: boolean }[] = [];
  const hidden: [number, number][] = [];
  for (const { 0: directive, 1: word, index } of text.matchAll(CONDITIONAL)) {
    if (!word) continue;
    const end = index + directive.length;
    const current = word === "if" ? undefined : open.pop();
    if (current?.isHidden || current?.isDead) hidden.push([current.branchStart, index]);
    hidden.push([index, end]);
    if (word === "endif") continue;
    const isHidden = !!current && !current.isDead &&
      (current.isHidden || !standsAlone(text.slice(current.branchStart, index)));
    open.push({ branchStart: end, isHidden, isDead: /if\s+0\s*$/.test(directive) });
  }
  const parts: string[] = [];
  let done = 0;
  for (const [start, end] of hidden.sort(([a], [b]) => a - b)) {
    if (end <= done) continue;
    parts.push(text.slice(done, Math.max(start, done)), blank(text.slice(Math.max(start, done), end)));
    done = end;
  }
  return parts.join("") + text.slice(done);
}

/** A branch longer than this is taken to be whole, which keeps deep nesting from costing quadratic time. */
const MAX_FRAGMENT = 4_000;

function standsAlone(branch: string): boolean {
  if (branch.length > MAX_FRAGMENT) return true;
  const code = branch.replace(NOT_CODE, "").trim();
  const count = (character: string): number => code.split(character).length;
  return ";},".includes(code.slice(-1)) && count("{") === count("}") && count("(") === count(")");
}
