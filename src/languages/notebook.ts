// A Jupyter notebook as the text that is indexed and shown: each cell under a heading, and none of the outputs.
import { splitLines } from "../core/text.ts";
import { isCode, languageOf } from "./registry.ts";
import { scanLines } from "./syntax/python-lines.ts";

export interface NotebookText {
  /** Of the kernel: a key of `CODE_LANGUAGES`, or "text". */
  readonly language: string;
  readonly cells: readonly { readonly type: string; readonly lines: readonly string[] }[];
  readonly text: string;
}

/** What Jupyter stores, as far as it is read here. Version 3 has worksheets, and calls a code cell's text `input`. */
interface Stored {
  readonly cells?: readonly { cell_type?: unknown; source?: unknown; input?: unknown }[];
  readonly worksheets?: readonly Stored[];
  readonly metadata?: { kernelspec?: { language?: unknown }; language_info?: { name?: unknown } };
}

const KERNEL_NAMES: Readonly<Record<string, string>> = { "c#": "csharp", "c++": "cpp", ipython: "python" };
/** A picture or a sequence that was pasted into a cell. The mark counts too, so that each mark shown stands for one. */
const DATA = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{400}[A-Za-z0-9+/]*=*|\[data left out\]/g;
export const LEFT_OUT: string = "[data left out]";
/** With its outputs. The text of its cells has the limit of any file. */
export const MAX_NOTEBOOK_BYTES: number = 100 * 1024 * 1024;

export function isNotebook(path: string): boolean {
  return languageOf(path) === "notebook";
}

/** The language of the code that a file shows, as far as its name tells. Nearly every notebook runs Python. */
export function codeLanguageOf(path: string): string {
  const language = languageOf(path);
  return language === "notebook" ? "python" : language;
}

/** The text of a file as it is indexed and shown, which its line numbers refer to. */
export function textToShow(path: string, text: string): string {
  return isNotebook(path) ? readNotebook(text).text : text;
}

export function withoutData(text: string): string {
  return text.replace(DATA, LEFT_OUT);
}

/** What each mark in `withoutData(text)` stands for. */
export function dataIn(text: string): string[] {
  return text.match(DATA) ?? [];
}

export function cellType(stored: unknown): string {
  return stored === "code" ? "code" : stored === "markdown" || stored === "heading" ? "markdown" : "raw";
}

/** `number` counts from 1. */
export function cellHeading(number: number, type: string): string {
  return `# %% cell ${number}${type === "code" ? "" : ` [${type}]`}`;
}

/** What is not a notebook's JSON, such as one with conflict marks, has no cells and is shown as it is. */
export function readNotebook(json: string): NotebookText {
  const stored = parse(json);
  const listed = stored?.cells ?? stored?.worksheets?.[0]?.cells;
  if (!Array.isArray(listed)) return { language: "text", cells: [], text: withoutData(json) };
  const cells = listed.map((cell) => ({
    type: cellType(cell?.cell_type),
    lines: splitLines(withoutData([cell?.source ?? cell?.input ?? ""].flat().join(""))),
  }));
  const lines = cells.flatMap(({ type, lines }, at) => [cellHeading(at + 1, type), ...lines]);
  return { language: kernelLanguage(stored!), cells, text: lines.map((line) => `${line}\n`).join("") };
}

/** The cell that a line of `text` lies in, and its line there. */
export function placeInCell({ cells }: NotebookText, line: number): { number: number; startLine: number } {
  let number = 1;
  while (number < cells.length && line > cells[number - 1].lines.length + 1) {
    line -= cells[number++ - 1].lines.length + 1;
  }
  return { number, startLine: line - 1 };
}

function parse(json: string): Stored | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function kernelLanguage({ metadata }: Stored): string {
  const name = String(metadata?.kernelspec?.language || metadata?.language_info?.name || "python")
    .toLowerCase().replace(/[\d.]+$/, "");
  return [KERNEL_NAMES[name], name].find((language) => language && isCode(language)) ?? "text";
}

/** The notebook's `text` for a parser: the same lines, empty but for the code. */
export function codeOfCells({ language, cells }: NotebookText): string {
  return cells.flatMap(({ type, lines }) => [
    "",
    ...type === "code" ? withoutMagics(lines, language) : lines.map(() => ""),
  ]).map((line) => `${line}\n`).join("");
}

const MAGIC = /^(\s*)(?:%{1,2}[A-Za-z]|!(?!=)|\?|[\w.]+\?{1,2}\s*$)/;
const ASSIGNED_MAGIC = /^(\s*[\w, ]+=\s*)(?:%[A-Za-z]|!(?!=)).*/;
const TIMED = /^(\s*)%(?:time|timeit|prun) +(?=[A-Za-z_])/;
/** After any other magic that takes the whole cell, the cell is in another language or is data. */
const RUNS_ITS_CELL = /^%%(?:time|timeit|capture|prun|debug|(?:write)?file .*\.py)\b/;

/** The lines of a code cell, as many as before, with what is meant for the kernel or the shell taken out. */
function withoutMagics(lines: readonly string[], language: string): string[] {
  const first = lines.find((line) => line.trim() !== "") ?? "";
  if (first.startsWith("%%") && !RUNS_ITS_CELL.test(first)) return lines.map(() => "");
  if (language !== "python") return lines.map((line) => /^[%!:][A-Za-z]/.test(line) ? "" : line);
  let [goesOn, sinceMagic] = [false, ""];
  return lines.map((line) => {
    let plain = goesOn ? "" : asPython(line);
    if (plain !== line && isUnfinished(sinceMagic)) plain = line;
    sinceMagic = `${plain === line ? sinceMagic : ""}${plain}\n`;
    goesOn = (goesOn || plain !== line) && line.endsWith("\\") && !plain.endsWith("\\");
    return plain;
  });
}

/** Within a string or brackets, or after a backslash, no line is a magic. */
function isUnfinished(code: string): boolean {
  return /^[^#\n]*\\$/.test(code.slice(code.lastIndexOf("\n", code.length - 2) + 1, -1)) ||
    !scanLines(code, new Uint8Array(code.length));
}

function asPython(line: string): string {
  if (TIMED.test(line)) return line.replace(TIMED, "$1");
  const indent = MAGIC.exec(line)?.[1];
  return indent === undefined ? line.replace(ASSIGNED_MAGIC, "$1None") : indent && `${indent}pass`;
}
