// Styled text, measured in terminal cells. As in src/cli/text.ts, colour is structure and never part of a string, so
// whatever a file, a test or a model wrote is made harmless here, on its way to the screen.
import stringWidth from "string-width";
import { printable } from "../src/present/text.ts";

/** Only the terminal's own palette, which its theme fits to a light or a dark background. */
const CODES = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 } as const;

export type Style = keyof typeof CODES;
export type Styled = string | { readonly style: Style | "caret"; readonly text: Styled } | readonly Styled[];

/** Marks where the terminal's cursor stands. */
export const CARET: Styled = { style: "caret", text: "" };

export function styler(style: Style): (text: Styled) => Styled {
  return (text) => ({ style, text });
}

export const bold = styler("bold");
export const dim = styler("dim");
export const inverse = styler("inverse");
export const red = styler("red");
export const green = styler("green");
export const yellow = styler("yellow");
export const accent = styler("cyan");

/** One grapheme, or the caret, which has no text. */
interface Cell {
  readonly text: string;
  readonly width: number;
  readonly styles: readonly Style[];
}

/** Characters that are always one cell and one grapheme, which spares most text the segmenter. */
const SIMPLE = /^[\n -~·…←-↓−─-▟■○●✓✗❯⠀-⣿]*$/;
let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): string[] {
  if (SIMPLE.test(text)) return [...text];
  return Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
}

function cellsOf(styled: Styled, styles: readonly Style[] = []): Cell[] {
  if (typeof styled === "string") {
    return graphemes(printable(styled).replaceAll("\t", "    "))
      .map((text) => ({ text, width: SIMPLE.test(text) ? 1 : stringWidth(text), styles }));
  }
  if (!("style" in styled)) return styled.flatMap((part) => cellsOf(part, styles));
  return styled.style === "caret" ? [{ text: "", width: 0, styles }] : cellsOf(styled.text, [...styles, styled.style]);
}

function runsOf(cells: readonly Cell[]): { text: string; styles: readonly Style[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const { text, styles } of cells) {
    const last = runs.at(-1);
    if (last?.styles === styles && last.text && text) last.text += text;
    else runs.push({ text, styles });
  }
  return runs;
}

function joined(cells: readonly Cell[]): Styled {
  return runsOf(cells).map(({ text, styles }) =>
    styles.reduceRight<Styled>((text, style) => ({ style, text }), text || CARET)
  );
}

function total(cells: readonly Cell[]): number {
  return cells.reduce((sum, { width }) => sum + width, 0);
}

/** How many of the first cells fit. */
function fitting(cells: readonly Cell[], width: number, from: number = 0): number {
  let end = from;
  for (let used = 0; end < cells.length && (used += cells[end].width) <= width;) end++;
  return end;
}

function oneLine(styled: Styled): Cell[] {
  return cellsOf(styled).map((cell) => cell.text === "\n" ? { ...cell, text: " " } : cell);
}

export function widthOf(styled: Styled): number {
  return total(cellsOf(styled));
}

/** One line of at most `width` cells, with an ellipsis where its end was cut. */
export function clip(styled: Styled, width: number): Styled {
  const cells = oneLine(styled);
  if (total(cells) <= width) return joined(cells);
  return width < 1 ? "" : [joined(cells.slice(0, fitting(cells, width - 1))), dim("…")];
}

/** The same for a path, whose end says the most. */
export function clipStart(styled: Styled, width: number): Styled {
  const cells = oneLine(styled);
  if (total(cells) <= width) return styled;
  return [dim("…"), joined(cells.slice(cells.length - fitting(cells.toReversed(), width - 1)))];
}

export function pad(styled: Styled, width: number): Styled {
  return [styled, " ".repeat(Math.max(0, width - widthOf(styled)))];
}

/** Lines of at most `width` cells. Prose breaks after a space; code breaks at the edge. Nothing is left out. */
export function wrap(styled: Styled, width: number, kind: "prose" | "code" = "prose"): Styled[] {
  const paragraphs: Cell[][] = [[]];
  for (const cell of cellsOf(styled)) {
    if (cell.text === "\n") paragraphs.push([]);
    else paragraphs.at(-1)!.push(cell);
  }
  return paragraphs.flatMap((cells) => {
    const lines: Styled[] = [];
    let start = 0;
    do {
      let end = Math.max(start + 1, fitting(cells, width, start));
      if (kind === "prose" && end < cells.length) {
        const space = cells.slice(start, end).findLastIndex(({ text }) => text === " ");
        if (space > 0) end = start + space + 1;
      }
      lines.push(joined(cells.slice(start, end)));
      start = end;
    } while (start < cells.length);
    return lines;
  });
}

/** Wraps `body` beside `lead`, with the later lines indented as far. */
export function hang(lead: Styled, body: Styled, width: number, kind?: "prose" | "code"): Styled[] {
  const indent = widthOf(lead);
  return wrap(body, Math.max(2, width - indent), kind).map((line, i) => [i === 0 ? lead : " ".repeat(indent), line]);
}

/** Puts items side by side, as many to a line as fit. */
export function flow(items: readonly Styled[], gap: Styled, width: number): Styled[] {
  const lines: Styled[] = [];
  for (const item of items) {
    const longer = lines.length > 0 ? [lines.at(-1)!, gap, item] : undefined;
    if (longer && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(item);
  }
  return lines;
}

/** The parts that are there, with a dot between them. */
export function dotted(...parts: readonly (Styled | false | undefined)[]): Styled {
  return parts.filter((part): part is Styled => !!part).flatMap((part, i) => i === 0 ? [part] : [dim(" · "), part]);
}

export function caretColumn(line: Styled): number | undefined {
  const cells = cellsOf(line);
  const at = cells.findIndex(({ text }) => !text);
  return at < 0 ? undefined : total(cells.slice(0, at));
}

/** What is written to the terminal. */
export function paint(styled: Styled, colour: boolean): string {
  return runsOf(cellsOf(styled)).map(({ text, styles }) => {
    if (!text || !colour || styles.length === 0) return text;
    return `${styles.map((style) => `\x1b[${CODES[style]}m`).join("")}${text}\x1b[0m`;
  }).join("");
}
