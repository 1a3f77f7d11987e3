// A file as the passages that are scored and shown: its functions and sections, and the lines between them.
import { type SourceFile, tokensOf } from "../../../knowledge/source-file.ts";
import { countTerms } from "../../../knowledge/terms.ts";
import { isFunction } from "../../../languages/types.ts";
import type { Span } from "../../../retrieval/types.ts";

export interface Passage {
  readonly span: Span;
  /** The position in the file's definitions of the one that it belongs to, or -1. */
  readonly definition: number;
  readonly terms: ReadonlyMap<number, number>;
  /** Those of its definition's qualified name. */
  readonly nameTerms: ReadonlyMap<number, number>;
}

/** A longer function is cut at what it defines, and then into parts of this size. */
const MAX_PASSAGE_TOKENS = 900;

export function passagesOf(source: SourceFile): Passage[] {
  const owners = ownersOf(source);
  const runs: { span: [number, number]; definition: number; tokens: number }[] = [];
  source.lines.forEach((text, index) => {
    const [last, tokens] = [runs.at(-1), source.lineTokens[index]];
    if (last?.definition === owners[index] && last.span[1] === index && last.tokens + tokens <= MAX_PASSAGE_TOKENS) {
      last.span[1]++;
      last.tokens += tokens;
    } else if (text.trim()) runs.push({ span: [index + 1, index + 1], definition: owners[index], tokens });
  });
  return runs.map(({ span, definition }) => {
    const owner = source.definitions[definition];
    const terms = countTerms(source.lines.slice(span[0] - 1, span[1]).join("\n"));
    const nameTerms = countTerms(owner && owner.kind !== "window" ? owner.qualifiedName : "");
    return { span, definition, terms, nameTerms };
  });
}

/** For each line, the innermost definition around it that is not part of a short function. */
function ownersOf(source: SourceFile): Int32Array {
  const owners = new Int32Array(source.lines.length).fill(-1);
  let wholeUntil = 0;
  source.definitions.forEach(({ kind, startLine, endLine }, position) => {
    if (endLine <= wholeUntil) return;
    owners.fill(position, startLine - 1, endLine);
    if (isFunction({ kind }) && tokensOf(source, [startLine, endLine]) <= MAX_PASSAGE_TOKENS) wholeUntil = endLine;
  });
  return owners;
}
