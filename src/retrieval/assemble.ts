// Turns the stages' choices into the final text, and holds the budget on exactly that text.
import type { RetrievalDecision } from "../core/events.ts";
import { countTokens } from "../core/tokens.ts";
import type { Definition } from "../languages/types.ts";
import { withFallback } from "./map/fallback.ts";
import { roomUnder, underPreface } from "./map/preface.ts";
import { contextFile } from "./packing/context-file.ts";
import { loadNotes } from "./packing/notes.ts";
import { type Choice, filesWithin, joinFiles, type SelectedFile, Selection } from "./packing/selection.ts";
import type { Pin } from "./pins.ts";
import { isGuess, isSweep, type RetrievalState, type ScopedFile, type StageContext } from "./stage.ts";
import type { RetrievalResult, Span } from "./types.ts";

const MAX_RANKED = 50;

export async function assemble(state: RetrievalState, context: StageContext): Promise<RetrievalResult> {
  const notes = await loadNotes(context, state.ranking.map(({ path }) => path));
  const chosen = state.choices ?? wholeFiles(state.ranking, new Selection(notes.lines), context);
  const { preface, hasMap, choices } = await withFallback(state, context, chosen, notes.lines);
  const selected = filesWithin(roomUnder(preface, context.tokens), choices, notes.lines);

  const places = new Map(state.ranking.map(({ path }, place) => [path, place]));
  const placeOf = ({ source }: SelectedFile): number => places.get(source.path) ?? places.size;
  const files = selected.map((file) => contextFile(file, scoreIn(state.ranking[placeOf(file)])));
  const text = underPreface(preface, joinFiles(files));
  const ranking = state.ranking.slice(0, MAX_RANKED)
    .map(({ path, score, reasons }) => ({ path, score: Number(score.toPrecision(4)), reasons }));
  return {
    ranking,
    confidence: Number((state.confidence ?? state.ranking[0]?.score ?? 0).toFixed(2)),
    isWeak: isGuess(state, context),
    isSweep: isSweep(state),
    files,
    preface,
    hasMap,
    context: text,
    used: countTokens(text),
    decisions: decide(state, selected, context.pins),
    stalenessNotes: files.flatMap(({ path }) => notes.staleness.get(path) ?? []),
    searchWords: state.searchWords,
    judged: state.judged,
  };
}

/** Without a stage that chooses lines, files are shown whole, best first. One too large still shows what is pinned. */
function wholeFiles(ranking: readonly ScopedFile[], selection: Selection, { pins, tokens }: StageContext): Choice[] {
  for (const { path, source, reasons } of ranking) {
    const show = (span: Span): boolean =>
      selection.add({ source, spans: [span], tier: "primary", reason: reasons[0] }, tokens);
    if (show([1, source.lines.length])) continue;
    for (const pin of pins) if (pin.path === path && pin.span) show(pin.span);
  }
  return selection.choices;
}

/** A piece lends a definition the part of its probability that their lines share. */
function scoreIn(ranked: ScopedFile | undefined): (definition: Definition) => number {
  return ({ startLine, endLine }) => {
    const within = (ranked?.pieces ?? []).reduce((sum, { span: [start, end], probability }) => {
      const shared = Math.min(end, endLine) - Math.max(start, startLine) + 1;
      return sum + probability * Math.max(0, shared) / (end - start + 1);
    }, 0);
    return (ranked?.score ?? 0) * within;
  };
}

function decide(
  { ranking, choices }: RetrievalState,
  selected: readonly SelectedFile[],
  pins: readonly Pin[],
): RetrievalDecision[] {
  const stage = choices ? "precision" : "scope";
  const shown = new Set(selected.map(({ source }) => source.path));
  return [
    ...selected.map(({ source, tier, reason }) => ({ stage, path: source.path, tier, reason })),
    ...ranking.flatMap(({ path, score, reasons }, place): RetrievalDecision[] => {
      const chance = score < 0.001 ? "under 0.1%" : `${(score * 100).toFixed(1)}%`;
      const lacksRoom = !choices || place === 0 || shown.size === 0 || pins.some((pin) => pin.path === path);
      const reason = lacksRoom
        ? `${reasons[0]}, but it does not fit in this budget`
        : `${reasons[0]}, but at rank ${place + 1} (${chance}) it is not worth its tokens in this budget`;
      return shown.has(path) ? [] : [{ stage, path, tier: "excluded", reason }];
    }),
  ];
}
