import { Box } from "ink";
import type { ReactElement } from "react";
import type { MarkdownBlock } from "../../src/present/markdown.ts";
import { bold, dim, render, type Text } from "../../src/present/text.ts";
import { useRoom } from "../hooks/room.ts";
import { Hanging } from "./layout.tsx";
import { Line, widthOf } from "./line.tsx";

/** Longer lines of prose are hard to follow. */
const WIDEST_PROSE = 110;
const INDENT = 2;
const CELL_GAP = 2;
/** A table whose columns would be narrower is shown row by row instead. */
const NARROWEST_CELL = 12;

export function Markdown({ blocks }: { blocks: readonly MarkdownBlock[] }): ReactElement {
  const { columns } = useRoom();
  return (
    <Box flexDirection="column" flexShrink={0} paddingLeft={INDENT}>
      {blocks.map(({ lead, text, isCode, table }, i) =>
        table
          ? <Table key={i} rows={table} room={columns - INDENT} />
          : (
            <Box key={i} flexDirection="column" flexShrink={0} maxWidth={isCode ? columns : WIDEST_PROSE}>
              <Hanging lead={lead} wrap={isCode ? "hard" : "prose"}>{text}</Hanging>
            </Box>
          )
      )}
    </Box>
  );
}

/** On the high side, since a row of prose ends at a word, and may stand in a list. */
export function rowsOf(texts: readonly Text[], columns: number): number {
  const room = 0.8 * Math.min(columns, WIDEST_PROSE);
  const lines = texts.flatMap((text) => render(text, false).split("\n"));
  return lines.reduce((rows, line) => rows + Math.max(1, Math.ceil(widthOf(line) / room)), 0);
}

function Table({ rows: [head, ...body], room }: { rows: readonly (readonly Text[])[]; room: number }): ReactElement[] {
  const natural = head.map((_, column) => Math.max(1, ...[head, ...body].map((row) => widthOf(row[column]))));
  const total = (most: number): number => natural.reduce((sum, width) => sum + Math.min(width, most) + CELL_GAP, 0);
  let most = room;
  while (most >= NARROWEST_CELL && total(most) - CELL_GAP > room) most--;
  if (most < NARROWEST_CELL) {
    return body.flatMap((row, i) =>
      row.map((cell, column) => (
        <Hanging key={`${i} ${column}`} lead={dim(column === 0 ? "• " : "  ")}>{bold(head[column])}: {cell}</Hanging>
      ))
    );
  }
  const widths = natural.map((width) => Math.min(width, most));
  return [head.map(bold), widths.map((width) => dim("─".repeat(width))), ...body].map((row, i) => (
    <Box key={i} flexShrink={0} columnGap={CELL_GAP}>
      {row.map((cell, column) => <Line key={column} width={widths[column]}>{cell}</Line>)}
    </Box>
  ));
}
