// A task's heading, and each of its stages as a row: state, name, time and result.
import { Box } from "ink";
import type { ReactElement } from "react";
import type { EventOf } from "../../src/core/events.ts";
import { count, duration } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { amountDone } from "../../src/present/amounts.ts";
import { bold, cyan, dim, dotted, green, red, type Text, yellow } from "../../src/present/text.ts";
import { PROMPT } from "../heading.ts";
import { REDRAW_MS, useRoom } from "../hooks/room.ts";
import { Hanging, Lines } from "./layout.tsx";
import { Line, type Wrap } from "./line.tsx";

/** Each has a shape of its own, so that none rests on colour. */
export const MARKS = { done: green("✓"), failed: red("✗"), warning: yellow("!"), note: dim("·") } as const;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const NAME_CELLS = 11;
const TIME_CELLS = 7;
const MAX_TASK_LINES = 12;
/** Below this, columns would leave the results no room. */
export const NARROW = 56;

interface RowProps {
  readonly mark?: Text;
  readonly label: string;
  readonly ms?: number;
  readonly children: Text;
  readonly wrap?: Wrap;
  /** Lines under the result. */
  readonly items?: readonly Text[];
}

export function Row({ mark = MARKS.done, label, ms, children, wrap, items = [] }: RowProps): ReactElement {
  const { columns } = useRoom();
  const time = ms === undefined ? "" : ms < 60_000 ? duration(ms) : clock(ms);
  const narrow = <Hanging lead={[mark, " "]} wrap={wrap}>{bold(label)}{dim(time && ` ${time}`)} {children}</Hanging>;
  const wide = (
    <Box flexShrink={0}>
      <Line minWidth={NAME_CELLS}>{mark} {bold(label)}</Line>
      <Line minWidth={TIME_CELLS} marginRight={2} justifyContent="flex-end">{dim(time)}</Line>
      <Line fill wrap={wrap}>{children}</Line>
    </Box>
  );
  return (
    <>
      {columns < NARROW ? narrow : wide}
      <UnderRow items={items} />
    </>
  );
}

export function UnderRow({ items }: { items: readonly Text[] }): ReactElement {
  return <Lines lines={items} indent={detailIndent(useRoom().columns)} />;
}

/** Where a row's result starts. */
export function detailIndent(columns: number): number {
  return columns < NARROW ? 2 : NAME_CELLS + TIME_CELLS + 2;
}

function clock(ms: number): string {
  return `${Math.floor(ms / 60_000)}m ${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}s`;
}

export function spinner(now: number): Text {
  return cyan(SPINNER[Math.floor(now / REDRAW_MS) % SPINNER.length]);
}

export function meter(filled: number, cells: number): Text {
  return [cyan("█".repeat(filled)), dim("░".repeat(cells - filled))];
}

export function progressText(progress: EventOf<"progress">, columns: number): Text {
  const { done, total, remaining_ms } = progress;
  const cells = columns < 72 ? 10 : 20;
  const bar = meter(Math.floor(cells * Math.min(1, done / (total || 1))), cells);
  return dotted([bar, " ", amountDone(progress)], remaining_ms !== undefined && dim(`${duration(remaining_ms)} left`));
}

/** A task as the scrollback keeps it. */
export function TaskHeading({ task }: { task: string }): ReactElement {
  const lines = few(splitLines(task).map(bold), MAX_TASK_LINES, "more line");
  return <Hanging lead={PROMPT}>{lines.map((line, i) => i > 0 ? ["\n", line] : line)}</Hanging>;
}

/** At most `limit` lines, of which the last says how many are left out. */
export function few(lines: readonly Text[], limit: number, noun?: string): readonly Text[] {
  const rest = lines.length - limit + 1;
  return rest > 1
    ? [...lines.slice(0, limit - 1), dim(`and ${noun ? plural(rest, noun) : `${count(rest)} more`}`)]
    : lines;
}
