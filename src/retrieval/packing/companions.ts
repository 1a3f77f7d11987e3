// What makes chosen code good to edit from: its file's imports, the signatures of what it calls, and its nearest test.
import type { SourceFile } from "../../knowledge/source-file.ts";
import { wordsOf } from "../../knowledge/terms.ts";
import { testsOf } from "../../knowledge/test-subjects.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import type { Repository } from "../evidence/repository.ts";
import type { ScopedFile } from "../stage.ts";
import type { Span } from "../types.ts";
import { type Choice, headsOf, signatureOf } from "./selection.ts";

/** A definition that is likely to need the change. */
export interface Focus {
  readonly file: ScopedFile;
  readonly definition: Definition;
  readonly position: number;
}

const MAX_DEPENDENCIES = 12;
/** A name that more definitions have does not say which one is called. */
const MAX_NAMESAKES = 2;
const MAX_TEST_FILES = 2;

/** One choice for each import statement, those that `shownText` uses first. */
export function importsOf(source: SourceFile, shownText: string): Choice[] {
  const used = new Set(wordsOf(shownText));
  const nested = (line: number): boolean =>
    source.definitions.some(({ kind, startLine, endLine }) => kind !== "module" && startLine < line && line <= endLine);
  const isUsed = ([start, end]: Span): boolean =>
    wordsOf(source.lines.slice(start - 1, end).join(" ")).some((word) =>
      used.has(word) && !/^(import|from|as|use|const)$/.test(word)
    );
  const spans = source.imports.filter((it) => !nested(it.startLine)).map((it): Span => [it.startLine, it.endLine]);
  return [...spans.filter(isUsed), ...spans.filter((span) => !isUsed(span))]
    .map((span) => ({ source, spans: [span], tier: "primary", reason: "its imports" }));
}

/** The signatures of what `focus` calls, from its own file or one that it imports, in the order of the calls. */
export async function calleeSignatures(focus: Focus, { knowledge, graph }: Repository): Promise<Choice[]> {
  const { qualifiedName, declarationLine, endLine } = focus.definition;
  const body = focus.file.source.lines.slice(declarationLine - 1, endLine).join("\n");
  const called = new Set(body.match(/[A-Za-z_$][\w$]*(?=!?\()/g));
  const outlines = await knowledge.outlines(graph.dependenciesOf(focus.file.path));
  const defining = [...outlines].filter(([, { definitions }]) => definitions.some(({ name }) => called.has(name)));
  const imported = await knowledge.sources(defining.slice(0, MAX_DEPENDENCIES).map(([path]) => path));
  const reason = `has the signature of what ${qualifiedName} calls`;
  return [...called].flatMap((name) => {
    const signaturesIn = (source: SourceFile): Choice[] =>
      source.definitions.flatMap((definition, position) =>
        definition.name === name && definition.kind !== "impl" && definition !== focus.definition
          ? [signatureOf(source, position, reason)]
          : []
      );
    const own = signaturesIn(focus.file.source);
    const meant = own.length > 0 ? own : imported.flatMap(signaturesIn);
    return meant.length > MAX_NAMESAKES ? [] : meant;
  });
}

/**
 * Tests of `focus`, nearest first: those that use its name, and among those the ones most like the task.
 * With `anyWillDo`, the other tests of its file follow, since a new test needs a place and an example.
 */
export async function nearestTests(
  focus: Focus,
  ranking: readonly ScopedFile[],
  repository: Repository,
  anyWillDo: boolean,
): Promise<Choice[]> {
  const { knowledge, paths, kinds, graph, history } = repository;
  const related = testsOf(focus.file.path, paths.filter((_, file) => kinds[file] === "test"), graph, history);
  const ranked = new Map(ranking.map((file) => [file.path, file]));
  const closest = related.sort((a, b) => Number(ranked.has(b)) - Number(ranked.has(a))).slice(0, MAX_TEST_FILES);
  const names = focus.definition.qualifiedName.split(".").slice(-2);
  const reason = `has the nearest test of ${focus.definition.qualifiedName}`;

  const sources = [...await knowledge.sources(closest), focus.file.source];
  return sources.flatMap((source) =>
    source.definitions.flatMap((definition, position) => {
      const { qualifiedName, startLine, endLine } = definition;
      const isLeafFunction = isFunction(definition) &&
        !(source.definitions[position + 1]?.parent === position && /\s/.test(definition.name));
      const isTest = source === focus.file.source
        ? /(^|\.)tests?\./.test(qualifiedName)
        : !/^(set_?up|tear_?down|before|after)/i.test(definition.name);
      if (!isLeafFunction || !isTest || definition === focus.definition) return [];
      const words = new Set(wordsOf(source.lines.slice(startLine - 1, endLine).join("\n")));
      const likeness = ranked.get(source.path)?.pieces.find(({ span }) =>
        span[0] <= endLine && endLine <= span[1]
      )?.probability ?? 0;
      const nearness = names.filter((name) => words.has(name)).length / 4 + likeness;
      const spans: Span[] = [[startLine, endLine], ...headsOf(source, position)];
      return nearness > 0 || anyWillDo ? [{ source, spans, nearness }] : [];
    })
  ).sort((a, b) => b.nearness - a.nearness).map(({ source, spans }) => ({ source, spans, tier: "supporting", reason }));
}
