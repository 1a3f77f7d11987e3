import { Box, useCursor } from "ink";
import type { ReactElement } from "react";
import wrapAnsi from "wrap-ansi";
import { dim, type Text } from "../../src/present/text.ts";
import { useFit, useRoom } from "../hooks/room.ts";
import { type TextBuffer, textOf } from "../text-buffer.ts";
import { Hanging } from "./layout.tsx";
import { harmless, widthOf } from "./line.tsx";

interface TextInputProps {
  readonly buffer: TextBuffer;
  readonly lead: Text;
  readonly placeholder?: string;
}

/** The rows around the caret. The caret is the terminal's own cursor, which an input method follows. */
export function TextInput({ buffer, lead, placeholder = "" }: TextInputProps): ReactElement {
  const room = useRoom();
  const indent = widthOf(lead);
  const { lines, caret } = layOut(buffer, Math.max(2, room.columns - indent - 1), room.rows);
  const { ref, rows, top } = useFit(lines.length);
  const first = Math.max(0, Math.min(caret.y - (rows >> 1), lines.length - rows));
  useCursor().setCursorPosition({ x: indent + caret.x, y: Math.max(0, top + caret.y - first) });
  const margin = (row: number): Text => {
    if (first + row === 0) return lead;
    return dim((row === 0 ? "↑" : row === rows - 1 && first + rows < lines.length ? "↓" : "").padEnd(indent));
  };
  return (
    <Box ref={ref} flexDirection="column" height={lines.length} minHeight={1} overflowY="hidden">
      {lines.slice(first, first + Math.min(rows, room.rows)).map((line, row) => (
        <Hanging key={row} lead={margin(row)} wrap="truncate">{textOf(buffer) ? line : dim(placeholder)}</Hanging>
      ))}
    </Box>
  );
}

/** Ink does not tell where a wrapped character lands, so the text is wrapped here, by the library that Ink uses. */
function layOut(
  { before, after }: TextBuffer,
  columns: number,
  rows: number,
): { lines: string[]; caret: { x: number; y: number } } {
  const reach = columns * rows;
  // Cut at a multiple of the reach, so that the rows of one huge line do not shift with every key.
  const head = harmless(before.slice(Math.max(0, Math.floor(before.length / reach - 1) * reach))).normalize();
  const wrap = (paragraph: string): string[] =>
    wrapAnsi(paragraph, columns, { hard: true, trim: false }).replaceAll("\n ", " \n").split("\n");
  const paragraphs = (head + harmless(after.slice(0, reach))).split("\n").map(wrap);
  const earlier = head.split("\n");
  const own = paragraphs[earlier.length - 1];
  let [row, offset] = [0, earlier.pop()!.length];
  while (row < own.length - 1 && offset >= own[row].length) offset -= own[row++].length;
  const y = paragraphs.slice(0, earlier.length).flat().length + row;
  return { lines: paragraphs.flat(), caret: { x: widthOf(own[row].slice(0, offset)), y } };
}
