import { decodeText } from "../../core/decode.ts";
import { splitLines } from "../../core/text.ts";
import { countLineTokens } from "../../core/tokens.ts";
import { extractFacts, ParseTimeout } from "../../languages/extract.ts";
import { notebookFacts } from "../../languages/notebook-facts.ts";
import { readNotebook } from "../../languages/notebook.ts";
import { languageOf } from "../../languages/registry.ts";
import type { Definition } from "../../languages/types.ts";
import { encodeOutline, encodeReferences } from "../content.ts";
import { countTerms, definedNameTerm, foldedNameTerm } from "../terms.ts";
import { encodeVector } from "../vectors.ts";
import { MAX_FILE_BYTES, MAX_LINE_LENGTH, SkipReason } from "./limits.ts";

export interface AnalysisJob {
  readonly path: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly deadlineMs: number;
}

/** All that the index keeps of one text, already encoded so that the writing thread has little to do. */
export interface AnalysedContent {
  readonly lines: number;
  readonly tokens: number;
  readonly definitions: number;
  readonly linkage: string;
  readonly vector: Uint8Array<ArrayBuffer>;
  readonly outline: string;
  /** A JSON array: the tokens of each line with its line break. */
  readonly lineTokens: string;
  readonly references: string;
}

export type Analysis = AnalysedContent | { readonly skipped: SkipReason };

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----[^]{0,200}?[A-Za-z0-9+/]{40}/;
const PROSE: ReadonlySet<string> = new Set(["markdown", "rst"]);

export async function analyse({ path, bytes, deadlineMs }: AnalysisJob): Promise<Analysis> {
  const language = languageOf(path);
  const saved = decodeText(bytes)?.text;
  if (saved === undefined) return { skipped: SkipReason.binary };
  const notebook = language === "notebook" ? readNotebook(saved) : undefined;
  const text = notebook?.text ?? saved;
  if (text.length > MAX_FILE_BYTES) return { skipped: SkipReason.tooLarge };
  if (PRIVATE_KEY.test(text)) return { skipped: SkipReason.secret };
  const lines = splitLines(text);
  if (!PROSE.has(language) && isMinified(lines, text.length)) return { skipped: SkipReason.minified };
  try {
    const facts = await (notebook ? notebookFacts(notebook, deadlineMs) : extractFacts(language, text, deadlineMs));
    const lineTokens = countLineTokens(text);
    return {
      lines: lines.length,
      tokens: lineTokens.reduce((sum, tokens) => sum + tokens, 0),
      definitions: facts.definitions.filter(({ kind }) => kind !== "window").length,
      linkage: facts.linkage,
      vector: encodeVector([countTerms(text), nameTerms(facts.definitions)]),
      outline: encodeOutline(facts),
      lineTokens: JSON.stringify(lineTokens),
      references: encodeReferences(facts.references),
    };
  } catch (error) {
    if (error instanceof ParseTimeout) return { skipped: SkipReason.slowParse };
    throw error;
  }
}

function isMinified(lines: readonly string[], length: number): boolean {
  return lines.reduce((sum, line) => line.length > MAX_LINE_LENGTH ? sum + line.length : sum, 0) > length / 2;
}

/** The words of the names that a file defines, and each name: exactly, alone and with its owner, and folded. */
function nameTerms(definitions: readonly Definition[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { name, qualifiedName, kind } of definitions) {
    if (kind === "window") continue;
    countTerms(name, counts);
    if (kind === "section") continue;
    counts.set(definedNameTerm(name), 1);
    counts.set(foldedNameTerm(name), 1);
    counts.set(definedNameTerm(qualifiedName.split(".").slice(-2).join(".")), 1);
  }
  return counts;
}
