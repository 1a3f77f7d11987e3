// Puts the test that a reply holds into its file, on top of a fix.
import type { Draft } from "../../../edits/draft.ts";
import { checkNoPlaceholder } from "../../../edits/guard/placeholders.ts";
import { replaceLines } from "../../../edits/match/replacement.ts";
import { editOutcome } from "../../../edits/outcome.ts";
import { isImport } from "../../../edits/place/import-statements.ts";
import { importSplices } from "../../../edits/place/imports.ts";
import { addedLines } from "../../../edits/place/reindenting.ts";
import { Refusal } from "../../../edits/refusal.ts";
import { bodyOf, bodyStart, type Chunk, chunksOf, sectionsOf } from "../../../edits/text/chunks.ts";
import { indentOf } from "../../../edits/text/indentation.ts";
import { maskLines } from "../../../edits/text/masking.ts";
import { parseSource, type Source } from "../../../edits/text/source.ts";
import type { EditChanges, EditScope } from "../../../edits/types.ts";
import { languageOf } from "../../../languages/registry.ts";
import type { Definition } from "../../../languages/types.ts";
import { codeIn } from "../source-lines.ts";
import { likelyImports } from "./likely-imports.ts";
import { isTestHead, testsIn } from "./test-file.ts";
import type { TestPlace } from "./test-place.ts";

export interface WrittenTest {
  readonly place: TestPlace;
  /** The file of the code under test. */
  readonly subject: string;
  readonly reply: string;
}

/** The fix and the test as one edit. Undefined if the reply holds no test that the guards let pass. */
export async function addTest(fix: EditChanges, test: WrittenTest, scope: EditScope): Promise<EditChanges | undefined> {
  const outcome = await editOutcome(scope, async (draft) => {
    for (const change of fix.changes) await draft.put(change);
    for (const note of fix.notes) draft.notes.add(note);
    return void await (test.place.isNew ? createFile(draft, test) : extendFile(draft, test));
  });
  return outcome.kind === "changes" && outcome.editedTests.length === fix.editedTests.length ? outcome : undefined;
}

async function createFile(draft: Draft, { place: { path }, subject, reply }: WrittenTest): Promise<void> {
  const lines = codeIn(reply).trimEnd().split(/\r?\n/);
  checkNoPlaceholder(path, [], lines);
  await draft.create(path, lines, true);
  if (testsIn(await parseSource(await draft.read(path))).length === 0) throw new Refusal("The reply holds no test.");
  await addImports(draft, path, subject, [], lines);
}

async function extendFile(draft: Draft, { place: { path, pattern }, subject, reply }: WrittenTest): Promise<void> {
  const file = await draft.read(path);
  // The fix may have moved the pattern, where tests share a file with the code.
  const source = await parseSource(file);
  const above = testsIn(source).find(({ qualifiedName }) => qualifiedName === pattern?.test.qualifiedName);
  const chunks = sectionsOf(languageOf(path), reply.split(/\r?\n/)).flat();
  const test = firstTest(chunks, source);
  if (!above || !test) throw new Refusal("The reply holds no test.");
  const lines = withFreshName(addedLines(source, test, indentOf(source.lines[above.declarationLine - 1])), source);
  checkNoPlaceholder(path, [], lines);
  draft.write(replaceLines(file, above.endLine, above.endLine, [...gapAfter(above, source), ...lines]));
  await addImports(draft, path, subject, chunks.filter(isImport), lines);
}

/** A reply may repeat the pattern first, and may wrap its test in a class or a `describe`. */
function firstTest(chunks: readonly Chunk[], source: Source): Chunk | undefined {
  const bare = (lines: readonly string[]): string => lines.join("").replace(/\s/g, "");
  for (const chunk of chunks) {
    const hasBody = bodyStart(chunk) < chunk.lines.length;
    const head = [...chunk.lead.flatMap(({ lines }) => lines), chunk.lines[0]];
    if (!isTestHead(head)) {
      const inner = hasBody ? firstTest(chunksOf(bodyOf(chunk)), source) : undefined;
      if (inner) return inner;
    } else if (chunk.closed && !bare(source.lines).includes(bare(chunk.lines))) return chunk;
  }
}

/** Under the name of a test that is there, it would replace that one. */
function withFreshName(lines: readonly string[], { facts }: Source): string[] {
  const taken = new Set(facts.definitions.map(({ name }) => name));
  const text = lines.join("\n");
  const named = /\b(?:def|func|fn|function|void|Task) +(\w+)|\b(?:test|it|specify)[ (]+["'`](.+?)["'`]/d.exec(text);
  const group = named?.[1] ? 1 : 2;
  if (!named || !taken.has(named[group])) return [...lines];
  let number = 2;
  const suffix = (): string => `${group === 2 ? " " : named[1].includes("_") ? "_" : ""}${number}`;
  while (taken.has(named[group] + suffix())) number++;
  const [, end] = named.indices![group]!;
  return (text.slice(0, end) + suffix() + text.slice(end)).split("\n");
}

function gapAfter({ parent }: Definition, { language }: Source): string[] {
  return language === "python" && parent < 0 ? ["", ""] : [""];
}

/** Adds those imports that the `added` lines need: the written ones, and the likely ones of the file `subject`. */
export async function addImports(
  draft: Draft,
  path: string,
  subject: string,
  written: readonly Chunk[],
  added: readonly string[],
): Promise<void> {
  let file = await draft.read(path);
  const source = await parseSource(file);
  const likely = likelyImports(source, await parseSource(await draft.read(subject)));
  const imports = [
    ...written.map((chunk) => ({ chunk, isLate: false })),
    ...likely.map((chunk) => ({ chunk, isLate: true })),
  ];
  const code = maskLines(source.language, added).join("\n");
  for (
    const { start, end, lines } of importSplices(source, imports, code).toSorted((a, b) => a.start - b.start).reverse()
  ) {
    file = replaceLines(file, start, end, lines);
  }
  draft.write(file);
}

/** For a reply that was begun inside a fence: whether that is closed, or a second test has begun. */
export function testIsComplete({ isNew }: TestPlace, replySoFar: string): boolean {
  const lines = replySoFar.split("\n").slice(1);
  const heads = lines.filter((line, at) => at > 1 && indentOf(line) === "" && isTestHead([line]));
  return lines.some((line) => line.startsWith("```")) || (!isNew && heads.length > 0);
}
