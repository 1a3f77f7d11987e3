// A patch for reading: each file with its counts, then numbered lines with the changed words marked. No line is cut.
import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { Box } from "ink";
import { Fragment, type ReactElement } from "react";
import { plural } from "../../src/core/text.ts";
import { diffLines } from "../../src/present/diff.ts";
import { bold, dim, green, red, styled, type Text } from "../../src/present/text.ts";
import { Hanging, Lines } from "./layout.tsx";
import { Line } from "./line.tsx";

const LONGEST_MARKED_LINE = 400;
const GROWTH_LINES = 12;

export function Diff({ patch }: { patch: string }): ReactElement {
  const files = filesOf(patch);
  if (files.length === 0) return <Lines lines={diffLines(patch)} wrap="hard" />;
  return <Box flexDirection="column" gap={1}>{files.map((file, i) => <FileDiff key={i} file={file} />)}</Box>;
}

/** The start of what `patch` has and `earlier` lacked. `named` is a path that the line above it shows. */
export function Growth({ patch, earlier, named }: { patch: string; earlier: string; named?: string }): ReactElement {
  const keyOf = (file: StructuredPatch, { lines }: StructuredPatchHunk): string => pathOf(file) + lines.join("\n");
  const known = new Set(filesOf(earlier).flatMap((file) => file.hunks.map((hunk) => keyOf(file, hunk))));
  let room = GROWTH_LINES;
  let rest = 0;
  const files = filesOf(patch).flatMap((file) => {
    const hunks = file.hunks.filter((hunk) => !known.has(keyOf(file, hunk))).map(tightened).flatMap((hunk) => {
      const lines = hunk.lines.slice(0, Math.max(0, room)).map((line) =>
        line.length > LONGEST_MARKED_LINE ? `${line.slice(0, LONGEST_MARKED_LINE)}…` : line
      );
      [room, rest] = [room - lines.length, rest + hunk.lines.length - lines.length];
      return lines.length > 0 ? [{ ...hunk, lines }] : [];
    });
    return hunks.length > 0 ? [{ file: { ...file, hunks }, title: pathOf(file) === named ? "" : heading(file) }] : [];
  });
  return (
    <Box flexDirection="column" paddingLeft={2}>
      {files.map((shown, i) => <FileDiff key={i} {...shown} />)}
      {rest > 0 && <Line paddingLeft={2}>{dim(`and ${plural(rest, "more line")}`)}</Line>}
    </Box>
  );
}

/** With one unchanged line at each end. */
function tightened(hunk: StructuredPatchHunk): StructuredPatchHunk {
  const isChange = (line: string): boolean => /^[-+]/.test(line);
  const skipped = Math.max(0, hunk.lines.findIndex(isChange) - 1);
  const lines = hunk.lines.slice(skipped, hunk.lines.findLastIndex(isChange) + 2);
  return { ...hunk, lines, oldStart: hunk.oldStart + skipped, newStart: hunk.newStart + skipped };
}

function FileDiff({ file, title = heading(file) }: { file: StructuredPatch; title?: Text }): ReactElement {
  const last = file.hunks.at(-1);
  const digits = String(last ? Math.max(last.oldStart + last.oldLines, last.newStart + last.newLines) : 0).length;
  return (
    <Box flexDirection="column" paddingLeft={2}>
      {title && <Line>{title}</Line>}
      {file.hunks.map((hunk, i) => (
        <Fragment key={i}>
          {i > 0 && <Line paddingLeft={digits - 1}>{dim("⋮")}</Line>}
          <Hunk hunk={hunk} digits={digits} />
        </Fragment>
      ))}
    </Box>
  );
}

/** Each file with its added and removed lines. */
export function patchSummary(patch: string): Text[] {
  return filesOf(patch).map((file) => [pathOf(file), " ", counts(file)]);
}

/** The same for all the files together. */
export function patchTotals(patch: string): Text {
  const files = filesOf(patch);
  return files.length === 0
    ? ""
    : [plural(files.length, "file"), " ", counts({ hunks: files.flatMap(({ hunks }) => hunks) })];
}

function filesOf(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch).filter(pathOf);
  } catch {
    return [];
  }
}

function heading(file: StructuredPatch): Text {
  const fate = file.oldFileName === "/dev/null" ? "  new" : file.newFileName === "/dev/null" ? "  deleted" : "";
  return [bold(pathOf(file)), "  ", counts(file), dim(fate)];
}

function pathOf({ oldFileName = "", newFileName = "" }: StructuredPatch): string {
  return (newFileName === "/dev/null" ? oldFileName : newFileName).replace(/^[ab]\//, "");
}

function counts({ hunks }: Pick<StructuredPatch, "hunks">): Text {
  const marked = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter(([s]) => s === sign).length;
  return [green(`+${marked("+")}`), " ", red(`−${marked("-")}`)];
}

function Hunk({ hunk, digits }: { hunk: StructuredPatchHunk; digits: number }): ReactElement[] {
  const { lines } = hunk;
  const partners = partnersOf(lines);
  let [oldLine, newLine] = [hunk.oldStart, hunk.newStart];
  return lines.map((line, index) => {
    const [sign = " ", text] = [line[0], line.slice(1)];
    if (sign === "\\") return <Line key={index} paddingLeft={digits + 2}>{dim(text)}</Line>;
    const number = sign === "-" ? oldLine : newLine;
    if (sign !== "+") oldLine++;
    if (sign !== "-") newLine++;
    const colour = sign === "+" ? green : sign === "-" ? red : (plain: Text) => plain;
    const lead = [dim(String(number).padStart(digits)), " ", colour(sign), " "];
    const body = partners.has(index) ? markChanges(text, lines[partners.get(index)!].slice(1)) : text;
    return <Hanging key={index} lead={lead} wrap="hard">{colour(body)}</Hanging>;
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
function markChanges(text: string, other: string): Text {
  if (text.length + other.length > 2 * LONGEST_MARKED_LINE) return text;
  const parts = diffWordsWithSpace(other, text).filter(({ removed }) => !removed);
  const kept = parts.filter(({ added }) => !added).map(({ value }) => value).join("").trim().length;
  return kept * 3 < text.trim().length
    ? text
    : parts.map(({ value, added }) => added ? styled("inverse", value) : value);
}
