// Reads TOML by statement. The parser stops at the first error and keeps neither lines nor comments, so it
// is given one statement at a time: each then has its place, and one mistake hides no other.
import type { LineProblem } from "../core/errors.ts";
import { parseToml } from "../core/toml.ts";
import type { Entry, ParsedFile } from "./entries.ts";

/** A table's header, or a key with its value. */
export interface Statement {
  /** Indexes of lines; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  /** The table that a header opens, or that a key stands in. */
  readonly table: readonly string[];
  readonly entries: readonly Entry[];
}

export interface TomlFile extends ParsedFile {
  readonly statements: readonly Statement[];
}

const MAX_STATEMENT_LINES = 200;
const OPENS_MANY_LINES = /^[^=]*=\s*(\[|\{|"""|''')/;
/** `32k` and `32,768` are no TOML, but leave no doubt. */
const BARE_COUNT = /^([^=]*=\s*)(\d+ ?[kK]|\d{1,3}(?:,\d{3})+)(?=\s*(#.*)?$)/;
/** Where a no-break space, copied from a web page, can only mean a space. */
const KEY_PART = /^[^=]*=?\s*/;

export function readToml(lines: readonly string[]): TomlFile {
  const statements: Statement[] = [];
  const problems: LineProblem[] = [];
  let table: readonly string[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (/^\s*(#|$)/.test(lines[start])) continue;
    const read = readStatement(lines, start);
    const isHeader = /^\s*\[/.test(lines[start]);
    if (!read) {
      problems.push({ line: start + 1, message: explainMistake(lines[start]) });
      // The keys below a broken header still belong to the table that it means.
      if (isHeader) table = lines[start].match(/\w+/g)?.slice(0, 1) ?? [];
      continue;
    }
    if (isHeader) table = headerPath(read.value);
    statements.push({ start, end: read.end, table, entries: isHeader ? [] : flatten(read.value, table, start + 1) });
    start = read.end - 1;
  }
  return { statements, entries: statements.flatMap((statement) => statement.entries), problems };
}

/** The comment that ends a statement, with the space before it, or "". */
export function trailingComment(statement: string): string {
  const comments = [...statement.matchAll(/[ \t]*#(?=[^\n]*$)/g)];
  const first = comments.find((comment) => tryParse(statement.slice(0, comment.index)));
  return first ? statement.slice(first.index) : "";
}

function readStatement(lines: readonly string[], start: number): { value: unknown; end: number } | undefined {
  const limit = OPENS_MANY_LINES.test(lines[start]) ? Math.min(lines.length, start + MAX_STATEMENT_LINES) : start + 1;
  for (let end = start + 1; end <= limit; end++) {
    const value = tryParse(lines.slice(start, end).join("\n"));
    if (value) return { value, end };
  }
  return undefined;
}

function tryParse(text: string): unknown {
  try {
    return parseToml(text.replace(KEY_PART, (key) => key.replaceAll("\u00a0", " ")).replace(BARE_COUNT, '$1"$2"'));
  } catch {
    return undefined;
  }
}

/** One entry for each value that is not itself a table. */
function flatten(value: unknown, path: readonly string[], line: number): Entry[] {
  if (!isTable(value)) return [{ path, value, line }];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key], line));
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function headerPath(value: unknown): string[] {
  const [first] = isTable(value) ? Object.entries(value) : [];
  return first ? [first[0], ...headerPath(first[1])] : [];
}

function explainMistake(line: string): string {
  const shown = line.trim().slice(0, 80);
  if (/^\s*\[/.test(line)) return `a table's header is written [name], not ${shown}`;
  const value = /^\s*[\w."'-][\w."' -]*=\s*(.*)$/.exec(line)?.[1];
  if (value === undefined) return `a line is key = value, [table] or a # comment, not ${shown}`;
  if (/^(#|$)/.test(value)) return `the value is missing: ${shown}`;
  if (/^[“”‘’]/.test(value)) return `text needs straight quotes ("), not curly ones: ${shown}`;
  if (/^".*\\/.test(value)) return `in double quotes a backslash starts an escape, so use single quotes: ${shown}`;
  if (/^["'[{]/.test(value)) return `the value is not closed, or something follows it: ${shown}`;
  if (/^(true|false|yes|no|on|off)\s*(#|$)/i.test(value)) return `a switch is true or false, in lower case: ${shown}`;
  if (/^[\d.,+-][\d\s.,_+-]*(#|$)/.test(value)) return `a number is written like 4096 or 0.5: ${shown}`;
  return `text needs quotes around it: ${shown}`;
}
