// Reads a test file for what a new test should look like: its imports, and one test as the pattern.
import { clip, paragraphs } from "../../../core/prompt-text.ts";
import { slice } from "../../../edits/text/chunks.ts";
import { lineage, mentions, type Source } from "../../../edits/text/source.ts";
import { type Definition, isFunction } from "../../../languages/types.ts";

const TEST_NAME = /^test|^Test(?!Main$)/;
const TEST_MARK = /^\s*(@(\w+\.)*Test\b|#\[(\w+::)*[Tt]est\b|\[(Fact|Test|TestMethod)\b)/;
const TEST_CALL = /^\s*((Deno\.|QUnit\.)?test|it|specify|TEST(_F|_CASE)?)\b(?=[ (])/;
const TEST_FUNCTION = /^\s*(\w+ +)*(def|func|function|void|Task) +[Tt]est/;
/** A shorter test seldom shows how values are set up and checked. */
const TELLING_LINES = 3;

export function testsIn(source: Source): Definition[] {
  const isTest = (definition: Definition): boolean =>
    isFunction(definition) && openingOf(source, definition) !== undefined;
  return source.facts.definitions.filter(isTest).filter((test) => !lineage(source, test).slice(1).some(isTest));
}

/** Whether a statement that begins with these lines, its decorators first, is a test. */
export function isTestHead(lines: readonly string[]): boolean {
  return lines.some((line) => TEST_MARK.test(line)) ||
    [TEST_CALL, TEST_FUNCTION].some((head) => head.test(lines.at(-1)!));
}

/** A short test that uses most of `names`, or that at least stands among such tests. */
export function patternIn(source: Source, names: readonly string[]): Definition | undefined {
  const uses = ({ startLine, endLine }: Definition): number =>
    names.filter((name) => mentions(source.masked.slice(startLine - 1, endLine).join("\n"), name)).length;
  const oddness = ({ startLine, endLine }: Definition): number => Math.abs(endLine - startLine + 1 - TELLING_LINES);
  return testsIn(source)
    .map((test) => ({ test, own: uses(test), around: uses(lineage(source, test).at(-1)!) }))
    .sort((a, b) => b.own - a.own || b.around - a.around || oddness(a.test) - oddness(b.test))[0]?.test;
}

/** What any test in this style begins with, up to its own name. Undefined for what is no test. */
export function openingOf(source: Source, { name, startLine, declarationLine }: Definition): string | undefined {
  const declaration = source.lines[declarationLine - 1].trimStart();
  const mark = source.masked.slice(startLine - 1, declarationLine).map((line) => TEST_MARK.exec(line)).find(Boolean);
  if (mark) return mark[1];
  const call = TEST_CALL.exec(declaration)?.[1];
  if (call) return call;
  const isNamed = TEST_NAME.test(name) && source.language !== "rust" &&
    !/^(describe|suite|context)\b/.test(declaration);
  return isNamed && declaration.includes(name) ? declaration.slice(0, declaration.indexOf(name) + 4) : undefined;
}

/** The imports, then the pattern under the heads of what holds it, each line as the file has it. */
export function excerptOf(source: Source, pattern: Definition, maxTokens: number): string {
  const text = (start: number, end: number): string => slice(source, start - 1, end).lines.join("\n");
  const owners = lineage(source, pattern).slice(1).reverse();
  const isLocal = (line: number): boolean =>
    source.facts.definitions.some((one) => isFunction(one) && one.startLine <= line && line <= one.endLine);
  const imports = new Set(
    source.facts.imports.filter(({ startLine }) => !isLocal(startLine))
      .map(({ startLine, endLine }) => text(startLine, endLine).trim())
      .map((statement) => source.language === "go" ? statement.replace(/^(?!import\b)/, "import ") : statement),
  );
  const declared = source.lines.find((_, at) => /^(package|namespace) /.test(source.masked[at]));
  const heads = owners.map(({ declarationLine, signatureEndLine }) => text(declarationLine, signatureEndLine));
  return paragraphs(
    declared,
    clip([...imports].join("\n"), maxTokens / 3),
    clip([...heads, text(pattern.startLine, pattern.endLine)].join("\n"), maxTokens * 2 / 3),
  );
}
