// Adds lines to a context without ranking anew: what was shown stays as it was, but for what must make room.
import type { RetrievalDecision } from "../core/events.ts";
import { countTokens } from "../core/tokens.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { type SourceFile, tokensOf } from "../knowledge/source-file.ts";
import { type Definition, isFunction } from "../languages/types.ts";
import { loadRepository } from "./evidence/repository.ts";
import { type Preface, roomUnder, underPreface, writePreface } from "./map/preface.ts";
import { contextFile } from "./packing/context-file.ts";
import { OVERHEAD_TOKENS } from "./packing/packer.ts";
import { type Choice, filesWithin, headsOf, joinFiles, Selection } from "./packing/selection.ts";
import type { Pin } from "./pins.ts";
import type { ContextFile, RetrievalResult, Span } from "./types.ts";

export interface Widening {
  readonly current: RetrievalResult;
  /** The most important first. Of a pin without a span, what is shown already is kept. */
  readonly pins: readonly Pin[];
  /** What the sources may take. */
  readonly tokens: number;
  /** Paths to keep off a map. */
  readonly exclude?: readonly string[];
}

/** Lines outside any whole definition count for this share of their file's probability. */
const LOOSE_LINES_SHARE = 0.05;
const MAP_SHARE_WHEN_FULL = 0.15;

export async function widen(knowledge: KnowledgeBase, widening: Widening): Promise<RetrievalResult> {
  const { current, pins } = widening;
  const paths = [...new Set([...current.files, ...pins].map(({ path }) => path))];
  const sources = new Map((await knowledge.sources(paths)).map((source) => [source.path, source]));
  const shown = new Map(current.files.map((file) => [file.path, file]));
  const pinned = pins.flatMap(({ path, span, reason }): Choice[] => {
    const [source, file] = [sources.get(path), shown.get(path)];
    const spans = span ? [span] : file?.spans ?? [];
    return source && spans.length > 0 ? [{ source, spans, tier: file?.tier ?? "supporting", reason }] : [];
  });

  const notes = new Map(current.files.flatMap(({ path, note }) => note ? [[path, note]] : []));
  const { preface, hasMap } = await prefaceBeside(new Selection(notes, pinned).tokens, knowledge, widening);
  const tokens = roomUnder(preface, widening.tokens);
  const selection = new Selection(notes);
  const choices = [...pinned, ...partsByWorth(current, sources)];
  const left = choices.filter((choice) => !selection.add(choice, tokens));
  // The index's counts run high, so an exact count frees a little more.
  selection.recount();
  for (const choice of left) selection.add(choice, tokens);

  // The old order keeps the start of the prompt, and with it the server's cache.
  const placeOf = ({ source }: Choice): number => paths.indexOf(source.path);
  const files = filesWithin(tokens, selection.choices, notes, (a, b) => placeOf(a) - placeOf(b))
    .map((file) => contextFile(file, scoreIn(shown.get(file.source.path))));
  const context = underPreface(preface, joinFiles(files));
  const decisions = decide(files, widening);
  return { ...current, files, preface, hasMap, context, used: countTokens(context), decisions };
}

/** A map gives way to what was asked for, and to nothing else. */
async function prefaceBeside(pinned: number, knowledge: KnowledgeBase, widening: Widening): Promise<Preface> {
  const { current, current: { preface, isWeak, hasMap, ranking }, tokens, exclude } = widening;
  if (!preface || pinned <= roomUnder(preface, tokens)) return current;
  const likely = ranking.map(({ path }) => path);
  // Pins beyond all the room may not fit at all, and a model must never be left with nothing.
  const left = pinned <= tokens ? tokens - pinned : Math.min(countTokens(preface), tokens * MAP_SHARE_WHEN_FULL);
  return await writePreface(await loadRepository(knowledge), { tokens: left, isWeak, hasMap, likely, exclude });
}

export function showsSpan({ files }: RetrievalResult, path: string, [start, end]: Span): boolean {
  return files.some((file) => file.path === path && file.spans.some(([from, to]) => from <= start && end <= to));
}

/** What is shown now, cut at its functions: the likeliest first, and then by probability per token. */
function partsByWorth(current: RetrievalResult, sources: ReadonlyMap<string, SourceFile>): Choice[] {
  const parts = current.files.flatMap(({ path, tier, spans, definitions }) => {
    const source = sources.get(path);
    if (!source) return [];
    const fileScore = current.ranking.find((ranked) => ranked.path === path)?.score ?? 0;
    const units = definitions.filter(isFunction);
    const lines = spans.flatMap(([start, end]) => Array.from({ length: end - start + 1 }, (_, i) => start + i));
    const unitAt = (line: number): number => units.findIndex((unit) => unit.startLine <= line && line <= unit.endLine);
    return runsOf(lines, unitAt).map((span) => {
      const around = source.definitions.findLastIndex(({ startLine, endLine }) =>
        startLine <= span[0] && span[1] <= endLine
      );
      const heads = headsOf(source, around).filter((head) => showsSpan(current, path, head));
      const score = units[unitAt(span[0])]?.score ?? fileScore * LOOSE_LINES_SHARE;
      const size = tokensOf(source, span) + OVERHEAD_TOKENS;
      const isBlank = source.lines.slice(span[0] - 1, span[1]).every((line) => !line.trim());
      const choice: Choice = { source, spans: [span, ...heads], tier, reason: "" };
      return { choice, score, worth: isBlank ? -1 : score / size };
    });
  });
  const best = parts.reduce((most, { score, worth }) => worth < 0 ? most : Math.max(most, score), 0);
  return parts.sort((a, b) => Number(b.score === best) - Number(a.score === best) || b.worth - a.worth)
    .map(({ choice }) => choice);
}

/** Groups consecutive lines that have the same key. */
function runsOf(lines: readonly number[], keyOf: (line: number) => number): Span[] {
  const runs: [number, number][] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.[1] === line - 1 && keyOf(line) === keyOf(line - 1)) last[1] = line;
    else runs.push([line, line]);
  }
  return runs;
}

function scoreIn(before: ContextFile | undefined): (definition: Definition) => number {
  return ({ startLine, endLine }) =>
    before?.definitions.find((known) => known.startLine === startLine && known.endLine === endLine)?.score ?? 0;
}

function decide(files: readonly ContextFile[], { current, pins }: Widening): RetrievalDecision[] {
  const earlier = new Map(current.decisions.map((decision) => [decision.path, decision]));
  const shown = files.map(({ path, tier }): RetrievalDecision => {
    const before = earlier.get(path);
    earlier.delete(path);
    if (before && before.tier !== "excluded") return before;
    return { stage: "recovery", path, tier, reason: pins.find((pin) => pin.path === path)?.reason ?? "" };
  });
  const displaced = { stage: "recovery", tier: "excluded", reason: "made room for what was asked for" } as const;
  return [
    ...shown,
    ...[...earlier.values()].map((left) => left.tier === "excluded" ? left : { ...displaced, path: left.path }),
  ];
}
