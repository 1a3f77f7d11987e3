// A stage as a row: its state, its name, its time and its result.
import type { CraEvent } from "../../src/core/events.ts";
import { count, duration, size } from "../../src/core/format.ts";
import { splitLines } from "../../src/core/text.ts";
import { accent, bold, clip, dim, dotted, green, hang, pad, red, type Styled, wrap, yellow } from "../styled.ts";

/** Each has a shape of its own, so that none rests on colour. */
export const MARKS = { done: green("✓"), failed: red("✗"), warning: yellow("!"), note: dim("·") } as const;

export interface Row {
  readonly mark: Styled;
  readonly label: string;
  readonly ms?: number;
  readonly detail: Styled;
}

export type Progress = Extract<CraEvent, { type: "progress" }>;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const LABEL_CELLS = 9;
const TIME_CELLS = 7;
/** Below this, columns would leave the results no room. */
export const NARROW = 56;
/** The longest line that is worth measuring; a minified file may have one of megabytes. */
const LONGEST_LINE = 2_000;

export function spinner(now: number): Styled {
  return accent(SPINNER[Math.floor(now / 120) % SPINNER.length]);
}

export function rowLines({ mark, label, ms, detail }: Row, columns: number): Styled[] {
  const time = ms === undefined ? "" : ms < 60_000 ? duration(ms) : clock(ms);
  if (columns < NARROW) return hang([mark, " "], [bold(label), dim(time && ` ${time}`), " ", detail], columns);
  return hang([mark, " ", pad(bold(label), LABEL_CELLS), dim(time.padStart(TIME_CELLS)), "  "], detail, columns);
}

/** Where a row's result starts. */
export function detailIndent(columns: number): string {
  return " ".repeat(columns < NARROW ? 2 : LABEL_CELLS + TIME_CELLS + 4);
}

function clock(ms: number): string {
  return `${Math.floor(ms / 60_000)}m ${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}s`;
}

const GUTTER = dim("  │ ");

/** Lines that a model or a test wrote, each cut to the width. */
export function quoted(lines: readonly string[], columns: number, style: (text: Styled) => Styled = dim): Styled[] {
  return lines.map((line) => [GUTTER, clip(style(line.slice(0, LONGEST_LINE)), columns - 4)]);
}

/** The same in full. */
export function quotedWhole(text: string, columns: number): Styled[] {
  return splitLines(text).flatMap((line) => wrap(line, columns - 4, "code")).map((line) => [GUTTER, line]);
}

export function progressText({ done, total, unit, remaining_ms }: Progress, { columns }: { columns: number }): Styled {
  const cells = columns < 72 ? 10 : 20;
  const filled = Math.floor(cells * Math.min(1, done / (total || 1)));
  return [
    accent("█".repeat(filled)),
    dim("░".repeat(cells - filled)),
    " ",
    dotted(
      unit === "bytes" ? `${size(done)} of ${size(total)}` : `${count(done)} of ${count(total)} files`,
      remaining_ms !== undefined && dim(`${duration(remaining_ms)} left`),
    ),
  ];
}
