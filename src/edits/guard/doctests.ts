// Examples in documentation that a runner executes: Python's `>>>` and Rust's fenced code.
import { isClass, isFunction, nameOf } from "./declarations.ts";
import { linesOf, type ParsedFile } from "./tree.ts";

export interface Example {
  /** The code and what it must print, without indentation. */
  readonly lines: readonly string[];
  /** 0-based lines of the file, the last one excluded. */
  readonly span: readonly [number, number];
}

/** A docstring, a doc comment or a whole document. */
export interface Documentation {
  /** The qualified name of what it describes; empty for the file itself. */
  readonly owner: string;
  readonly span: readonly [number, number];
  readonly examples: readonly Example[];
}

export function documentationIn(path: string, text: string, file: ParsedFile | undefined): Documentation[] {
  const lines = text.split(/\r?\n/);
  if (/\.(rst|md|markdown|txt|doctest)$/i.test(path)) {
    return [{ owner: "", span: [0, lines.length], examples: promptedExamples(lines, 0) }];
  }
  if (file?.language === "rust") return rustDocumentation(lines);
  if (file?.language !== "python") return [];
  return file.remarks.filter(({ type }) => type !== "comment").map((docstring) => {
    const owners = docstring.ancestors().filter((node) => isFunction(node) || isClass(node));
    const span = linesOf(docstring);
    const content = docstring.text.replace(/^\w?("""|'''|"|')([^]*)\1$/, "$2").split(/\r?\n/);
    return { owner: owners.map(nameOf).reverse().join("."), span, examples: promptedExamples(content, span[0]) };
  });
}

function promptedExamples(lines: readonly string[], offset: number): Example[] {
  const examples: Example[] = [];
  for (let at = 0; at < lines.length; at++) {
    const indent = /^(\s*)>>>( |$)/.exec(lines[at])?.[1];
    if (indent === undefined) continue;
    const start = at;
    while (!/^\s*(>>>( |$)|```|$)/.test(lines[at + 1] ?? "")) at++;
    const own = lines.slice(start, at + 1).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    examples.push({ lines: own.map((line) => line.trim()), span: [offset + start, offset + at + 1] });
  }
  return examples;
}

const DOC_LINE = /^\s*\/\/[/!]/;
const RUST_FENCE = /^(`{3,}|~{3,})\s*((rust|should_panic|no_run|compile_fail|edition\d+|E\d+)[\s,]*)*$/;

function rustDocumentation(lines: readonly string[]): Documentation[] {
  const found: Documentation[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!DOC_LINE.test(lines[at])) continue;
    const start = at;
    const examples: Example[] = [];
    let opening: number | undefined;
    const content = (line: string): string => line.replace(DOC_LINE, "").trim();
    for (; DOC_LINE.test(lines[at] ?? ""); at++) {
      if (!/^(```|~~~)/.test(content(lines[at]))) continue;
      if (opening !== undefined && RUST_FENCE.test(content(lines[opening]))) {
        examples.push({ lines: lines.slice(opening, at).map(content).filter(Boolean), span: [opening, at + 1] });
      }
      opening = opening === undefined ? at : undefined;
    }
    const item = lines[start].includes("//!") ? "" : lines.slice(at).find((line) => !/^\s*(#\[|$)/.test(line)) ?? "";
    const owner = /\b(?:fn|struct|enum|trait|mod|type|static|const(?! fn)|macro_rules!)\s+(\w+)/.exec(item)?.[1] ?? "";
    found.push({ owner, span: [start, at], examples });
  }
  return found;
}

/** The examples of `after` that the same owner lacked. */
export function newExamples(before: readonly Documentation[], after: Documentation): Example[] {
  const known = before.filter(({ owner }) => owner === after.owner).flatMap(({ examples }) => examples)
    .map(({ lines }) => lines.join("\n"));
  return after.examples.filter(({ lines }) => {
    const at = known.indexOf(lines.join("\n"));
    return at < 0 || known.splice(at, 1).length === 0;
  });
}

const DISTURBS = /\b(return|exit|quit|_exit|SystemExit|skip|importorskip|setattr|patch|displayhook)\b|\bdoctest\./;

/** Whether every example that was there still states what it did. */
export function keepsExamples(before: readonly Documentation[], after: readonly Documentation[]): boolean {
  return [...Map.groupBy(before, ({ owner }) => owner)].every(([name, documents]) => {
    const pending = documents.flatMap(({ examples }) => examples.flatMap(statementsOf));
    for (const { examples } of after.filter(({ owner }) => owner === name)) {
      for (const example of examples) {
        const statements = statementsOf(example);
        // A Rust example is a program of its own, so a new one cannot reach another.
        const reaches = isPrompted(example) || pending.slice(0, 2).every((next) => statements.includes(next));
        for (const statement of reaches ? statements : []) {
          if (statement === pending[0]) pending.shift();
          else if (pending.length > 0 && !/^(```|~~~)/.test(pending[0]) && disturbs(statement, pending)) return false;
        }
      }
    }
    return pending.length === 0;
  });
}

function isPrompted({ lines }: Example): boolean {
  return lines[0].startsWith(">>>");
}

function statementsOf(example: Example): readonly string[] {
  return isPrompted(example) ? [example.lines.join("\n")] : example.lines;
}

function disturbs(statement: string, later: readonly string[]): boolean {
  const bound = (text: string): string | undefined =>
    /^(?:>>> |# )?(?:(?:let (?:mut )?)?(\w+)[\w.]*\s*[-+*]?=(?!=)|(?:def|fn|class) (\w+))/.exec(text)?.slice(1).join(
      "",
    );
  const name = bound(statement);
  const use = name && later.find((text) => new RegExp(`\\b${name}\\b`).test(text));
  return DISTURBS.test(statement) || /\/\*|^(# )?if false/.test(statement) || (!!use && bound(use) !== name);
}
