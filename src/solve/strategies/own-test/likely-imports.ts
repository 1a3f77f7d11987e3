// A reply that is begun at the test's name has no place for imports, so those that it may need are guessed.
import { posix } from "node:path";
import { isImport, readImports } from "../../../edits/place/import-statements.ts";
import { type Chunk, chunksOf, codeOf, slice } from "../../../edits/text/chunks.ts";
import { familyOf } from "../../../edits/text/masking.ts";
import type { Source } from "../../../edits/text/source.ts";

const STANDARD: Readonly<Record<string, readonly string[]>> = {
  python: ["pytest", "unittest", "math", "re"],
  go: ["testing", "errors", "fmt", "math", "math/big", "reflect", "strings", "time"],
};

/** What the subject defines, and the standard modules that tests often use. Those that go unused are dropped later. */
export function likelyImports(tests: Source, subject: Source): Chunk[] {
  const { language } = tests;
  const isVariable = (name: string): boolean => !tests.masked.some((line) => line.includes(`${name}.`));
  const standard = (STANDARD[language] ?? []).filter((name) => language === "go" || !isVariable(name))
    .map((name) => language === "go" ? `import "${name}"` : `import ${name}`);
  return chunksOf(codeOf(language, [...subjectImport(tests, subject), ...standard])).filter(isImport);
}

/** Written like the file's own import of the subject, where it has one. */
function subjectImport(tests: Source, { path, facts }: Source): string[] {
  const family = familyOf(tests.language);
  const bindings = facts.definitions
    .filter(({ parent, kind, exported }) => parent < 0 && kind !== "variable" && (exported || family === "python"))
    .map(({ name }) => ({ name, item: name, isSpelled: true }));
  if (bindings.length === 0 || (family !== "python" && family !== "javascript")) return [];
  const module = path.replace(/(\/(__init__|index))?\.\w+$/, "");
  const names = (specifier: string): boolean =>
    specifier.replace(/\.[cm]?[jt]sx?$/, "").split(/[./]/).at(-1) === posix.basename(module);
  const own = tests.facts.imports.filter(({ specifier }) => names(specifier))
    .map(({ startLine, endLine }) => slice(tests, startLine - 1, endLine))
    .findLast(({ masked }) => /^\s*from .* import [^*]*$|^(import|const|let|var) *\{/.test(masked[0]));
  if (own) return [readImports(own)[0].write(bindings)];
  const dotted = module.replace(/^(.*\/)?src\//, "").replaceAll("/", ".");
  return family === "python" ? [`from ${dotted} import ${bindings.map(({ name }) => name).join(", ")}`] : [];
}
