// Cuts a file into pieces that cover every line: a change can fall between definitions as well as in one.
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Definition } from "../../languages/types.ts";
import type { Span } from "../types.ts";
import type { Piece } from "./types.ts";

/** A definition up to this size stays whole. */
const MAX_PIECE_TOKENS = 400;
const PART_TOKENS = 260;
/** Neighbouring one-liners, such as fields and constants, are taken together up to this size. */
const RUN_TOKENS = 120;
/** A type this small is shown with all its members. */
const SMALL_TYPE_TOKENS = 100;
export const CALLABLE: ReadonlySet<string> = new Set(["function", "method", "variable", "macro"]);

export function cutIntoPieces(source: SourceFile): Piece[] {
  const { lines, definitions } = source;
  const tokensBefore = [0];
  for (const tokens of source.lineTokens) tokensBefore.push(tokensBefore.at(-1)! + tokens);
  const tokensOf = (start: number, end: number): number =>
    tokensBefore[Math.min(end, lines.length)] - tokensBefore[start - 1];

  const owners = ownerOfEachLine(source, (d) => tokensOf(d.startLine, d.endLine));
  const isMinor = (owner: number): boolean => {
    const d = definitions[owner];
    return d !== undefined && (d.kind === "variable" || d.kind === "macro") &&
      tokensOf(d.startLine, d.endLine) < RUN_TOKENS / 2;
  };
  const pieces: Piece[] = [];
  const add = (span: Span, definition: number): number => pieces.push({ span, definition, tokens: tokensOf(...span) });
  let previousWasLoose = false;
  for (let start = 1, end = 1; start <= lines.length; start = ++end) {
    while (end < lines.length && (owners[end + 1] === owners[start] || isFiller(lines[end]))) end++;
    const owner = owners[start];
    const parent = isMinor(owner) ? definitions[owner].parent : owner;
    const loose = isMinor(owner) || owner < 0 ||
      !CALLABLE.has(definitions[owner].kind) && definitions[owner + 1]?.parent === owner;
    const last = pieces.at(-1);
    const joinedOwner = last && isMinor(last.definition) ? definitions[last.definition].parent : last?.definition;
    if (last && loose && previousWasLoose && joinedOwner === parent && tokensOf(last.span[0], end) <= RUN_TOKENS) {
      pieces.pop();
      add([last.span[0], end], parent);
    } else {
      const starts = partStarts(source, start, end, definitions[owner], tokensOf);
      starts.forEach((from, i) => add([from, (starts[i + 1] ?? end + 1) - 1], owner));
    }
    previousWasLoose = loose;
  }
  return pieces;
}

/** Blank lines and closing brackets stay with what they follow. */
function isFiller(line: string): boolean {
  return /^[\s})\];,]*$/.test(line);
}

/** Indexed by line number. Members take their lines from an owner that is too large to show whole. */
function ownerOfEachLine({ lines, definitions }: SourceFile, sizeOf: (definition: Definition) => number): Int32Array {
  const owners = new Int32Array(lines.length + 1).fill(-1);
  const opened: boolean[] = [];
  definitions.forEach((definition, i) => {
    const visible = definition.parent < 0 || opened[definition.parent];
    opened[i] = visible && sizeOf(definition) > (CALLABLE.has(definition.kind) ? MAX_PIECE_TOKENS : SMALL_TYPE_TOKENS);
    if (visible) owners.fill(i, definition.startLine, definition.endLine + 1);
  });
  return owners;
}

/** Where to cut a long run of lines: around its documentation, then at the shallowest statements. */
function partStarts(
  { lines }: SourceFile,
  start: number,
  end: number,
  owner: Definition | undefined,
  tokensOf: (start: number, end: number) => number,
): number[] {
  if (tokensOf(start, end) <= MAX_PIECE_TOKENS) return [start];
  const codeStart = owner ? firstLineAfterDocs(lines, owner) : start;
  const sections = codeStart > start && codeStart <= end && tokensOf(start, codeStart - 1) > RUN_TOKENS
    ? [[start, codeStart - 1], [codeStart, end]]
    : [[start, end]];
  const starts: number[] = [];
  for (let [from, to] of sections) {
    starts.push(from);
    while (tokensOf(from, to) > MAX_PIECE_TOKENS && from < to) {
      let [best, lowest] = [from + 1, Infinity];
      for (let line = from + 1; line <= to && tokensOf(from, line - 1) <= MAX_PIECE_TOKENS; line++) {
        const text = lines[line - 1];
        const awkwardness = isFiller(text) ? 1_000 : text.search(/\S/) + (lines[line - 2].trim() === "" ? 0 : 4) +
          Math.abs(tokensOf(from, line - 1) - PART_TOKENS) / 15;
        if (awkwardness < lowest) [best, lowest] = [line, awkwardness];
      }
      starts.push(from = best);
    }
  }
  return starts;
}

function firstLineAfterDocs(
  lines: readonly string[],
  { declarationLine, signatureEndLine, endLine }: Definition,
): number {
  const quotes = lines[signatureEndLine]?.match(/^\s*[rRuU]?("""|''')(?!.*\1)/)?.[1];
  if (!quotes) return declarationLine;
  let closing = signatureEndLine + 1;
  while (closing < endLine && !lines[closing].includes(quotes)) closing++;
  return closing + 2;
}
