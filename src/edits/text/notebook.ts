// A Jupyter notebook's cells as texts of their own, and the way back into its JSON.
import { type Node, parseJsonc } from "../../core/jsonc.ts";
import { cellHeading, cellType, isNotebook, withoutData } from "../../languages/notebook.ts";
import { Refusal } from "../refusal.ts";
import { withDataBack } from "./cell-data.ts";
import { linesOf, type TextFile, textsOf, wholeText, withFinalNewline } from "./text-file.ts";

export interface Cell {
  /** From 1. */
  readonly number: number;
  readonly type: string;
  /** The JSON of its text: a string, or a list of strings. */
  readonly source: Node;
  /** As it is shown, without pasted data. */
  readonly content: TextFile;
}

export function memberOf(object: Node | undefined, key: string): Node | undefined {
  const members = object?.type === "object" ? object.children : [];
  return members?.findLast(({ children }) => children?.[0].value === key)?.children?.[1];
}

/** The strings that a cell's text is joined from. Undefined if it is anything else. */
export function stringsOf(source: Node | undefined): Node[] | undefined {
  const strings = source?.type === "array" ? source.children! : source && [source];
  return strings?.every(({ type }) => type === "string") ? strings : undefined;
}

export function cellsOf(file: TextFile): Cell[] {
  const { tree } = parseJsonc(wholeText(file));
  // Version 3 has worksheets, and calls a code cell's text `input`.
  const cells = memberOf(memberOf(tree, "worksheets")?.children?.[0] ?? tree, "cells")?.children ?? [];
  return cells.flatMap((cell, at) => {
    const source = memberOf(cell, "source") ?? memberOf(cell, "input");
    const text = stringsOf(source)?.map(({ value }) => value).join("");
    if (!source || text === undefined) return [];
    const content = { ...file, path: `${file.path} (cell ${at + 1})`, lines: linesOf(withoutData(text)) };
    return [{ number: at + 1, type: cellType(memberOf(cell, "cell_type")?.value), source, content }];
  });
}

/** All the lines that a SEARCH may quote. In a notebook, those are its cells' too. */
export function searchableLines(file: TextFile): string[] {
  const cells = isNotebook(file.path) ? cellsOf(file) : [];
  return [
    ...textsOf(file),
    ...cells.flatMap(({ number, type, content }) => [cellHeading(number, type), ...textsOf(content)]),
  ];
}

/** The notebook with new text in one cell. Its layout and its way of escaping stay. */
export function withContent(file: TextFile, { source, content }: Cell, edited: TextFile): TextFile {
  const json = wholeText(file);
  const { lines } = withFinalNewline(edited, Boolean(content.lines.at(-1)?.ending));
  const strings = stringsOf(source)!;
  const spellings = spellingsIn(json, strings);
  const escapesAll = !/\P{ASCII}/u.test(json) && /\\u(?!00[0-7])/.test(json);
  const written = withDataBack(lines, strings.map(({ value }) => value).join(""))
    .map(({ text, ending }) => text + ending).filter(Boolean)
    .map((line) => spellings.get(line) ?? escaped(line, escapesAll));
  const fresh = source.type === "string" ? `"${written.join("")}"` : listLike(json, source, written);
  return { ...file, lines: linesOf(json.slice(0, source.offset) + fresh + json.slice(source.offset + source.length)) };
}

/** The notebook with a new cell after the first `count`, laid out like them. */
export function withCellAt(file: TextFile, count: number, type: string, lines: readonly string[]): TextFile {
  const json = wholeText(file);
  const { tree } = parseJsonc(json);
  const list = memberOf(tree, "cells");
  const neighbour = list?.children?.[Math.max(0, count - 1)];
  if (!list || !neighbour) throw new Refusal(`${file.path} is in an old format, to which no cell can be added.`);
  const ids = list.children!.map((cell) => memberOf(cell, "id")?.value);
  const id = ids.map((_, n) => `added-${n + 1}`).find((fresh) => !ids.includes(fresh)) ?? "added";
  const cell = {
    cell_type: type,
    ...type === "code" && { execution_count: null },
    ...memberOf(neighbour, "id") && { id },
    metadata: {},
    ...type === "code" && { outputs: [] },
    source: lines.map((line, at) => at < lines.length - 1 ? `${line}\n` : line),
  };
  const lineStart = json.slice(list.offset + 1, list.children![0].offset);
  const margin = /[ \t]*$/.exec(lineStart)![0];
  const written = JSON.stringify(cell, null, lineStart.includes("\n") ? margin.slice(margin.length / 2) : "")
    .replaceAll("\n", lineStart);
  const at = neighbour.offset + (count > 0 ? neighbour.length : 0);
  const inserted = count > 0 ? `,${lineStart}${written}` : `${written},${lineStart}`;
  return { ...file, lines: linesOf(json.slice(0, at) + inserted + json.slice(at)) };
}

/** How the JSON spells each line of these strings. */
function spellingsIn(json: string, strings: readonly Node[]): Map<string, string> {
  const lines = strings.flatMap(({ offset, length }) =>
    json.slice(offset + 1, offset + length - 1).match(/(?:[^\\]|\\[^n])*\\n|(?:[^\\]|\\[^n])+/g) ?? []
  );
  return new Map(lines.map((line) => [String(parseJsonc(`"${line}"`).value), line]));
}

function escaped(text: string, escapesAll: boolean): string {
  const json = JSON.stringify(text).slice(1, -1);
  return escapesAll
    ? json.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    : json;
}

function listLike(json: string, list: Node, strings: readonly string[]): string {
  if (strings.length === 0) return "[]";
  const [first, second] = list.children!;
  if (!first) return `[${strings.map((text) => `"${text}"`).join(", ")}]`;
  const endOf = ({ offset, length }: Node): number => offset + length;
  const opening = json.slice(list.offset, first.offset);
  const separator = second ? json.slice(endOf(first), second.offset) : `,${opening.slice(1)}`;
  return opening + strings.map((text) => `"${text}"`).join(separator) +
    json.slice(endOf(list.children!.at(-1)!), endOf(list));
}
