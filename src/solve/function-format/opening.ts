import { languageOf } from "../../languages/registry.ts";
import type { Candidate } from "./candidates.ts";

const DOCSTRING = /^\n[ \t]+[rRuU]?("""|''')[^]*?\1(?=\n)/;
/** What follows a name up to its body or value: `(a) {`, `(a):`, ` = (a) =>` or ` =`. */
const OPENER = /^(?: *=(?: *async)?)? *\([^()\n]*\) *(?:=> *\{|=>|\{|:)|^ *=(?!=)/;

/**
 * The start of a definition, up to the colon or brace that opens its body. It never ends in a line break: that would
 * split the token that holds the next line's indentation, and a small model then gets the indentation wrong.
 */
export function headOf({ code, definition }: Candidate): string {
  const { name, kind, startLine, declarationLine, signatureEndLine, endLine } = definition;
  const lines = code.split("\n");
  const head = lines.slice(0, signatureEndLine - startLine + 1).join("\n").trimEnd();
  const holdsBody = signatureEndLine === endLine || kind === "variable" || kind === "type" || /=> *[^ {]/.test(head);
  if (!holdsBody) return head;
  const leadLength = lines.slice(0, declarationLine - startLine).reduce((sum, line) => sum + line.length + 1, 0);
  const declaration = code.slice(leadLength);
  const named = [...declaration.matchAll(/[\w$#]+/g)].find(([word]) => word === name) ?? /\S*/.exec(declaration)!;
  const afterName = named.index + named[0].length;
  return code.slice(0, leadLength + afterName + (OPENER.exec(declaration.slice(afterName))?.[0].length ?? 0));
}

/** The head and its Python docstring, which a tiny model would take long to copy, or drop. */
export function documentedHeadOf(candidate: Candidate): string {
  const head = headOf(candidate);
  const docstring = languageOf(candidate.path) === "python" && DOCSTRING.exec(candidate.code.slice(head.length));
  return head + (docstring ? docstring[0] : "");
}
