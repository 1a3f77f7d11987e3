// Turns a TypeScript file's import of a type into that of a value, where the reply imports and uses the name as one.
import { familyOf, maskCode } from "../text/masking.ts";
import type { Source, Splice } from "../text/source.ts";
import { readImports } from "./import-statements.ts";
import type { WrittenImport } from "./imports.ts";

const TYPES_ONLY = /^(\s*import )type (?!from\b)/;
const ITEM = /(?<=[{,\n]\s*)(?:type )?((?:[\w$]+ as )?([\w$]+))(?=\s*(?:[,}]|\/\/))/g;

/** `code` is all the new code that is kept. */
export function valueImportSplices(source: Source, written: readonly WrittenImport[], code: string): Splice[] {
  const { language, facts } = source;
  if (familyOf(language) !== "javascript") return [];
  const namesIn = (lines: readonly string[], asTypes: boolean): string[] =>
    readImports({ language, lines }).flatMap(({ bindings }) => bindings)
      .filter(({ item }) => (TYPES_ONLY.test(lines[0]) || item.startsWith("type ")) === asTypes)
      .map(({ name }) => name);
  const values = written.flatMap(({ chunk }) => namesIn(chunk.lines, false))
    .filter((name) => usesValue(maskCode(language, code), name));
  return facts.imports.flatMap(({ startLine, endLine }) => {
    const lines = source.lines.slice(startLine - 1, endLine);
    if (!namesIn(lines, true).some((name) => values.includes(name))) return [];
    const text = lines.join("\n").replace(TYPES_ONLY, "$1").replace(
      ITEM,
      (old, item: string, name: string) =>
        values.includes(name) ? item : TYPES_ONLY.test(lines[0]) ? `type ${item}` : old,
    );
    return [{ start: startLine - 1, end: endLine, lines: text.split("\n") }];
  });
}

/** Models also leave out `type` for an interface, and importing that as a value can fail at run time. */
function usesValue(masked: string, name: string): boolean {
  const word = `(?<![\\w$.])${RegExp.escape(name)}(?![\\w$])`;
  const before = String.raw`\b(new|instanceof|return|class \w+ extends) |(?<!\w)<`;
  return new RegExp(`(${before})${word}|${word}[.(]|\\(${word}[,)]|, ${word}\\)`).test(masked);
}
