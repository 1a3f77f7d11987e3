import { languageOf } from "../../languages/registry.ts";
import type { Candidate } from "./candidates.ts";

const DOCSTRING = /^\n[ \t]+[rRuU]?("""|''')[^]*?\1(?=\n)/;

/**
 * The start of a definition, up to the colon or brace that opens its body. It never ends in a line break: that would
 * split the token that holds the next line's indentation, and a small model then gets the indentation wrong.
 */
export function headOf({ code, definition }: Candidate): string {
  const { name, startLine, declarationLine, signatureEndLine, endLine } = definition;
  const lines = code.split("\n");
  const head = lines.slice(0, signatureEndLine - startLine + 1).join("\n").trimEnd();
  const isData = definition.kind === "variable" || definition.kind === "type";
  if (signatureEndLine < endLine && !isData) return head;
  // The body shares a line with the head, and must be left to the model.
  const lead = lines.slice(0, declarationLine - startLine).map((line) => `${line}\n`).join("");
  const afterName = code.indexOf(name, lead.length) + name.length;
  if (afterName < lead.length + name.length) return lead + /^\s*\w*/.exec(code.slice(lead.length))![0];
  const opener = /^(?: *=(?: *async)?)? *\([^()\n]*\) *(?:=>|[{:])|^ *=(?!=)/.exec(code.slice(afterName));
  return code.slice(0, afterName + (opener?.[0].length ?? 0));
}

/** The head and its Python docstring, which a tiny model would take long to copy, or drop. */
export function documentedHeadOf(candidate: Candidate): string {
  const head = headOf(candidate);
  const docstring = languageOf(candidate.path) === "python" && DOCSTRING.exec(candidate.code.slice(head.length));
  return head + (docstring ? docstring[0] : "");
}
