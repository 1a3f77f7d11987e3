// Adds to a file the imports that new code needs and the file lacks.
import { posix } from "node:path";
import { isComponent } from "../../languages/registry.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import { type Chunk, slice } from "../text/chunks.ts";
import { indentOf, isBlank } from "../text/indentation.ts";
import { blockEnd, continuesString, STRING_MARK } from "../text/masking.ts";
import { lineage, mentions, type Source, type Splice } from "../text/source.ts";
import { type Binding, isImport, readImports } from "./import-statements.ts";

export interface WrittenImport {
  readonly chunk: Chunk;
  /** Whether the model had gone on to examples or prose by then. */
  readonly isLate: boolean;
}

const TEST_LIBRARY =
  /\b(junit|[xn]unit|gtest|minitest|rspec|phpunit|testtools|test\/unit|catch2)\b|super::\*|\bXCTest\b|\bExUnit\b|package:(flutter_)?test\/|\b(scalatest|munit|kotlin\.test)\b/i;

/** `code` is all the new code that is kept, and `target` the definition that was asked for. */
export function importSplices(
  source: Source,
  written: readonly WrittenImport[],
  code: string,
  target?: Definition,
): Splice[] {
  const { language, facts, path } = source;
  const present = facts.imports
    .filter(({ startLine }) => !facts.definitions.some((owner) => hidesImport(owner, startLine)))
    .map(({ startLine, endLine }) => slice(source, startLine - 1, endLine));
  const bound = new Set([
    ...present.flatMap(readImports).flatMap(({ bindings }) => bindings),
    ...facts.definitions.filter(({ parent, kind }) => parent < 0 && kind !== "impl"),
  ].map(({ name }) => name));
  const isNeeded = ({ name, isSpelled, item }: Binding, isLate: boolean): boolean => {
    if (bound.has(name)) return false;
    if (isSpelled && mentions(code, name, language === "go" ? "\\.\\w" : "")) return true;
    // A Rust trait or a Scala implicit, like a header, is needed without being named.
    const importsItself = language !== "c" && language !== "cpp" && mentions(item, posix.parse(path).name);
    return (!isSpelled || language === "rust" || language === "scala") && !isLate && !importsItself &&
      !TEST_LIBRARY.test(item);
  };
  const statements = written.flatMap(({ chunk, isLate }) =>
    readImports(chunk).flatMap(({ bindings, write }) => {
      const needed = bindings.filter((binding) => isNeeded(binding, isLate));
      for (const { name } of needed) bound.add(name);
      return needed.length > 0 ? [write(needed)] : [];
    })
  );
  if (statements.length === 0) return [];
  if (target && (isComponent(language) || language === "elixir")) return [spliceInBlock(source, statements, target)];
  return language === "go" ? goSplices(source, statements) : [importSplice(source, statements)];
}

function hidesImport(owner: Definition, line: number): boolean {
  const isScope = isFunction(owner) || owner.kind === "class" || owner.name === "tests";
  return isScope && owner.startLine <= line && line <= owner.endLine;
}

/** Into the first run of an import group, in the order that gofmt keeps. */
function goSplices(source: Source, specs: readonly string[]): Splice[] {
  const group = source.masked.findIndex((line) => /^import \(\s*$/.test(line));
  if (group < 0) return [importSplice(source, specs.map((spec) => `import ${spec}`))];
  const pathOf = (spec: string): string => spec.slice(spec.indexOf('"'));
  return specs.toSorted((a, b) => pathOf(a) < pathOf(b) ? -1 : 1).map((spec) => {
    let at = group + 1;
    while (source.lines[at].includes('"') && pathOf(source.lines[at]) < pathOf(spec)) at++;
    return { start: at, end: at, lines: [`\t${spec}`] };
  });
}

function importSplice(source: Source, statements: readonly string[]): Splice {
  const { masked, lines, facts, language } = source;
  const firstCode = facts.definitions.find(({ kind }) => !["variable", "module", "macro"].includes(kind));
  const limit = (firstCode?.startLine ?? lines.length + 1) - 1;
  const anchors = facts.imports.map(({ startLine }) => startLine - 1).filter((at) =>
    at < limit && (indentOf(lines[at]) === "" || language === "csharp") &&
    isImport(slice(source, at, blockEnd(masked, at)))
  );
  const depths = anchors.map((at) => conditionDepth(masked, at));
  const anchor = anchors[depths.lastIndexOf(Math.min(...depths))];
  if (anchor !== undefined) {
    const end = blockEnd(masked, anchor)!;
    return { start: end, end, lines: statements.map((statement) => indentOf(lines[anchor]) + statement) };
  }
  const end = preambleEnd(source, limit);
  const gap = isBlank(lines[end] ?? "") ? [] : language === "python" ? ["", ""] : [""];
  return { start: end, end, lines: [...(end > 0 ? [""] : []), ...statements, ...gap] };
}

/** An import holds only in its own script of a component, or its own Elixir module. */
function spliceInBlock(source: Source, statements: readonly string[], target: Definition): Splice {
  const { lines, masked, facts, language } = source;
  const outermost =
    lineage(source, target).findLast(({ kind }) => language !== "elixir" || !/module|impl/.test(kind)) ?? target;
  const above = masked.slice(0, outermost.declarationLine - 1);
  const opening = language === "elixir"
    ? (facts.definitions[outermost.parent]?.signatureEndLine ?? 0) - 1
    : above.findLastIndex((line) => /^(\s*<script\b.*>|\s*>|---)\s*$/.test(line));
  const last = above.findLastIndex((line, at) =>
    at > opening && /^\s*(import|alias|require|use|@moduledoc)\b(?![(.])/.test(line) &&
    !facts.definitions.some((owner) => hidesImport(owner, at + 1))
  );
  const end = last < 0 ? opening + 1 : blockEnd(masked, last) ?? last + 1;
  const margin = indentOf(lines[outermost.declarationLine - 1]);
  const gap = last < 0 && !isBlank(lines[end]) ? [""] : [];
  return { start: end, end, lines: [...statements.map((statement) => margin + statement), ...gap] };
}

function conditionDepth(masked: readonly string[], end: number): number {
  const count = (directive: RegExp): number => masked.slice(0, end).filter((line) => directive.test(line)).length;
  return count(/^#\s*if/) - count(/^#\s*endif/);
}

const PREAMBLE = new RegExp(
  `^(\\w?${STRING_MARK}+;?\\s*$|package |library\\b.*;|@file:|<\\?php|declare ?\\(|namespace [\\w\\\\]+;|#!|#pragma once|#(ifndef|define) \\w+_H(PP)?_*\\s*$)`,
);

/** Where the shebang, licence, docstring, package clause and the like end. */
function preambleEnd({ lines, masked, language }: Source, limit: number): number {
  let end = 0;
  for (let at = 0; at < limit; at++) {
    const isDirective = continuesString(masked[at]) || /^(#!|\/\/!|#.*(coding[:=]|frozen_string))/.test(lines[at]) ||
      (PREAMBLE.test(masked[at]) && language !== "csharp");
    if (!isDirective && !isBlank(masked[at])) break;
    const endsComment = !isBlank(lines[at]) && isBlank(lines[at + 1] ?? "");
    if (isDirective || endsComment) end = at + 1;
  }
  return end;
}
