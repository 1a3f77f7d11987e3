import { codeLanguageOf } from "../../../languages/notebook.ts";
import type { Definition } from "../../../languages/types.ts";

export interface SourceDefinition {
  readonly path: string;
  readonly definition: Definition;
  /** Its source, without the indentation of its owner. */
  readonly code: string;
}

const DOCSTRING = /^\n[ \t]+[rRuU]?("""|''')[^]*?\1(?=\n)/;
/** What follows a name up to its body or value: `(a) {`, `(a):`, ` = (a) =>` or ` =`. */
const OPENER = /^(?: *=(?: *async)?)? *\([^()\n]*\) *(?:=> *\{|=>|\{|:)|^ *=(?!=)/;

/**
 * The start of a definition, up to the colon or brace that opens its body. It never ends in a line break: that would
 * split the token that holds the next line's indentation, and a small model then gets the indentation wrong.
 */
export function headOf({ code, definition }: SourceDefinition): string {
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

/** A definition for a tiny model, which would take long to copy a docstring, or drop it. */
export interface Abridged {
  /** The head and its Python docstring. */
  readonly fullHead: string;
  /** The same with only the docstring's first paragraph. */
  readonly head: string;
  readonly body: string;
}

export function abridge(candidate: SourceDefinition): Abridged {
  const bare = headOf(candidate);
  const match = codeLanguageOf(candidate.path) === "python" && DOCSTRING.exec(candidate.code.slice(bare.length));
  const docstring = match ? match[0] : "";
  const summary = docstring.replace(/(?<=[^\s"'].*)\n[ \t]*\n[^]*?(?=\n?[ \t]*("""|''')$)/, "");
  const fullHead = bare + docstring;
  return { fullHead, head: bare + summary, body: candidate.code.slice(fullHead.length) };
}
