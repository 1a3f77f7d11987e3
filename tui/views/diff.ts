// A patch for reading: each file with its counts, then numbered lines with the changed words marked. No line is cut.
import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { diffLines } from "../../src/present/diff.ts";
import { bold, dim, green, hang, inverse, red, type Styled } from "../styled.ts";

const LONGEST_MARKED_LINE = 400;

export function patchLines(patch: string, columns: number): Styled[] {
  const files = filesOf(patch);
  if (files.length === 0) return diffLines(patch);
  return files.flatMap((file) => {
    const last = file.hunks.at(-1);
    const digits = String(last ? Math.max(last.oldStart + last.oldLines, last.newStart + last.newLines) : 0).length;
    const gap = dim(`${"⋮".padStart(digits + 2)}`);
    const hunks = file.hunks.flatMap((hunk, i) => [...i > 0 ? [gap] : [], ...hunkLines(hunk, digits, columns)]);
    return ["", ["  ", heading(file)], ...hunks];
  });
}

/** Each file with its added and removed lines. */
export function patchSummary(patch: string): Styled[] {
  return filesOf(patch).map((file) => [pathOf(file), " ", counts(file)]);
}

function filesOf(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch).filter(pathOf);
  } catch {
    return [];
  }
}

function heading(file: StructuredPatch): Styled {
  const fate = file.oldFileName === "/dev/null" ? "  new" : file.newFileName === "/dev/null" ? "  deleted" : "";
  return [bold(pathOf(file)), "  ", counts(file), dim(fate)];
}

function pathOf({ oldFileName = "", newFileName = "" }: StructuredPatch): string {
  return (newFileName === "/dev/null" ? oldFileName : newFileName).replace(/^[ab]\//, "");
}

function counts({ hunks }: StructuredPatch): Styled {
  const marked = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter(([s]) => s === sign).length;
  return [green(`+${marked("+")}`), " ", red(`−${marked("-")}`)];
}

function hunkLines({ lines, oldStart, newStart }: StructuredPatchHunk, digits: number, columns: number): Styled[] {
  const partners = partnersOf(lines);
  let [oldLine, newLine] = [oldStart, newStart];
  return lines.flatMap((line, index) => {
    const [sign = " ", text] = [line[0], line.slice(1)];
    if (sign === "\\") return [dim(`${" ".repeat(digits + 4)}${text}`)];
    const number = sign === "-" ? oldLine : newLine;
    if (sign !== "+") oldLine++;
    if (sign !== "-") newLine++;
    const colour = sign === "+" ? green : sign === "-" ? red : (plain: Styled) => plain;
    const body = partners.has(index) ? markChanges(text, lines[partners.get(index)!].slice(1)) : text;
    return hang([dim(String(number).padStart(digits + 2)), " ", colour(sign), " "], colour(body), columns, "code");
  });
}

/** Pairs removed lines with added ones where a run of the one is followed by as many of the other. */
function partnersOf(lines: readonly string[]): Map<number, number> {
  const partners = new Map<number, number>();
  for (const { index, 1: removed, 2: added } of lines.map(([sign = " "]) => sign).join("").matchAll(/(-+)(\++)/g)) {
    if (removed.length !== added.length) continue;
    for (let i = index; i < index + removed.length; i++) partners.set(i, i + added.length).set(i + added.length, i);
  }
  return partners;
}

/** Marks what `text` has and `other` lacks, unless that is most of the line. */
function markChanges(text: string, other: string): Styled {
  if (text.length + other.length > 2 * LONGEST_MARKED_LINE) return text;
  const parts = diffWordsWithSpace(other, text).filter(({ removed }) => !removed);
  const kept = parts.filter(({ added }) => !added).map(({ value }) => value).join("").trim().length;
  return kept * 3 < text.trim().length ? text : parts.map(({ value, added }) => added ? inverse(value) : value);
}
