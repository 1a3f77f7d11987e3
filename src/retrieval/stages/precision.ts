// Precision: which lines of the ranked files to show, within the budget.
import { tokensOf } from "../../knowledge/source-file.ts";
import { calleeSignatures, importsOf, nearestTests } from "../packing/companions.ts";
import { loadNotes } from "../packing/notes.ts";
import { Packer } from "../packing/packer.ts";
import { type Choice, headsOf, Selection, signatureOf } from "../packing/selection.ts";
import type { Pin } from "../pins.ts";
import {
  type AskedFor,
  isSweep,
  likeliestDefinitions,
  type RetrievalState,
  type ScopedFile,
  type Stage,
  type StageContext,
} from "../stage.ts";
import { analyseTask } from "../task/analyse.ts";
import { asksForFeature } from "../task/intent.ts";
import type { Span } from "../types.ts";

/** The most of the budget that each purpose may take. What one leaves goes to the likeliest pieces. */
const SHARE = {
  pins: 0.85,
  toChange: 0.65,
  toFollow: 0.2,
  toSee: 0.05,
  likeliestFunction: 0.2,
  namedTests: 0.25,
  assured: 0.05,
  ordered: 0.2,
  firstFill: 0.75,
  imports: 0.05,
  callees: 0.02,
  nearestTest: 0.03,
  demoted: 0.01,
} as const;
/** In a small budget a share would hold nothing whole. */
const MIN_TOKENS = { likeliestFunction: 900, ordered: 500, testToImitate: 400, companion: 120 } as const;
/**
 * When stopping early, the probability that a token must bring. It is far higher once the lines to change are known, as
 * in a rename. docs/benchmarks.md has what it saves and what it loses.
 */
const LEAST_WORTH = { open: 5e-6, settled: 1e-4 } as const;
/** Stopping below this would save no time worth a risk. */
const CHEAP_TOKENS = 2_000;
const DEMOTED_FILES = 5;
const SIGNATURES_WHEN_DEMOTED = 2;

export const precision: Stage = {
  name: "precision",
  needsModel: false,
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { ranking, askedFor = [] } = state;
    const { tokens, pins, request } = context;
    const notes = await loadNotes(context, ranking.map(({ path }) => path));
    const packer = new Packer(new Selection(notes.lines), ranking, context);
    const leastWorth = !request.stopsEarly ? 0 : isSweep(state) ? LEAST_WORTH.settled : LEAST_WORTH.open;
    const fill = (limit: number): void => {
      packer.fillWhileWorth(leastWorth, limit);
      if (leastWorth > 0) packer.fillWhileWorth(0, Math.min(limit, CHEAP_TOKENS));
    };

    showPins(packer, pins, tokens * SHARE.pins);
    showAskedFor(packer, askedFor, "toChange");
    showEssentials(packer, state);
    showAskedFor(packer, askedFor, "toSee");
    showAskedFor(packer, askedFor, "toFollow");
    fill(tokens * SHARE.firstFill);
    await showCompanions(packer, context, asksForFeature(analyseTask(request.task)));
    showDemoted(packer);
    fill(tokens);
    // The index's counts run high, so an exact count frees a little more.
    packer.selection.recount();
    fill(tokens);
    return { ...state, choices: packer.selection.choices };
  },
};

/** Each pin whole if its part of the room allows, else its best pieces, else its signatures. Small pins go first. */
function showPins(packer: Packer, pins: readonly Pin[], room: number): void {
  const { selection, ranking } = packer;
  const placed = pins.flatMap(({ path, span, reason }) => {
    const file = ranking.find((ranked) => ranked.path === path);
    if (!file) return [];
    const [start, end]: Span = span ?? [1, file.source.lines.length];
    return [{ file, reason, start, end, size: tokensOf(file.source, [start, end]) }];
  }).sort((a, b) => a.size - b.size);

  placed.forEach(({ file, reason, start, end }, i) => {
    const limit = selection.tokens + (room - selection.tokens) / (placed.length - i);
    const position = file.source.definitions.findIndex(({ startLine, endLine }) =>
      startLine === start && endLine === end
    );
    if (packer.show(file, [start, end], position, limit, reason)) return;
    packer.fill(
      limit,
      (offer) => offer.file === file && offer.piece.span[1] >= start && offer.piece.span[0] <= end,
      reason,
    );
    const demoted = `${reason}; only its signatures fit`;
    const { source } = file;
    if (position >= 0 && !selection.shows(file.path, source.definitions[position].declarationLine)) {
      selection.add(signatureOf(source, position, demoted), limit);
    }
    if (!selection.shows(file.path)) packer.addSome(signaturesOf(file, demoted), limit);
  });
}

/** Each file's first lines go before any file's second, so that none is missed for want of room. */
function showAskedFor(packer: Packer, askedFor: readonly AskedFor[], need: AskedFor["need"]): void {
  const limit = packer.limitFor(SHARE[need], MIN_TOKENS.companion);
  const turns = askedFor.filter((asked) => asked.need === need)
    .flatMap((asked) => asked.spans.map((span, turn) => ({ ...asked, span, turn })));
  for (const { source, span, reason } of turns.sort((a, b) => a.turn - b.turn)) {
    const around = source.definitions.findLastIndex(({ startLine, endLine }) =>
      startLine <= span[0] && span[1] <= endLine
    );
    const tier = need === "toChange" ? "primary" : "supporting";
    packer.selection.add({ source, spans: [span, ...headsOf(source, around)], tier, reason }, limit);
  }
}

/** The likeliest function whole, the tests that the task names, and the files that it is plainly about. */
function showEssentials(
  packer: Packer,
  { ranking, namedTests, askedFor = [] }: RetrievalState,
): void {
  const focus = packer.focus();
  if (focus) {
    const limit = packer.limitFor(SHARE.likeliestFunction, MIN_TOKENS.likeliestFunction);
    packer.show(focus.file, [focus.definition.startLine, focus.definition.endLine], focus.position, limit);
  }
  const testLimit = packer.limitFor(SHARE.namedTests);
  for (const { path, name, span } of namedTests) {
    const file = ranking.find((ranked) => ranked.path === path);
    const position = file?.source.definitions.findIndex(({ startLine }) => startLine === span[0]) ?? -1;
    if (file) packer.show(file, span, position, testLimit, `has ${name}, a test that the task or a failure names`);
  }
  const isSettled = ({ path }: ScopedFile): boolean =>
    askedFor.some(({ source, need }) => need === "toChange" && source.path === path);
  const assured = ranking.filter((file) => file.assured && !isSettled(file));
  for (const file of assured) {
    const [share, least] = file.isOrdered ? [SHARE.ordered, MIN_TOKENS.ordered] : [SHARE.assured, MIN_TOKENS.companion];
    packer.fill(packer.limitFor(share / assured.length, least), (offer) => offer.file === file, file.assured);
  }
}

async function showCompanions(
  packer: Packer,
  { repository, request }: StageContext,
  isFeature: boolean,
): Promise<void> {
  const wanted = (choices: Choice[]): Choice[] =>
    choices.filter(({ source }) => !request.exclude?.includes(source.path));
  const limitFor = (share: number): number => packer.limitFor(share, MIN_TOKENS.companion);
  const primary = packer.selection.files().filter(({ tier }) => tier === "primary");
  const importLimit = limitFor(SHARE.imports);
  for (const { source, text } of primary) packer.addSome(importsOf(source, text), importLimit);

  const focus = packer.focus();
  if (!focus || !packer.selection.shows(focus.file.path, focus.definition.declarationLine)) return;
  packer.addSome(wanted(await calleeSignatures(focus, repository)), limitFor(SHARE.callees));
  const { kinds, positions } = repository;
  const showsTest = packer.selection.choices.some(({ source }) => kinds[positions.get(source.path)!] === "test");
  if (showsTest && !isFeature) return;
  const tests = wanted(await nearestTests(focus, packer.ranking, repository, isFeature));
  packer.addSome(tests, packer.limitFor(SHARE.nearestTest, MIN_TOKENS[isFeature ? "testToImitate" : "companion"]), 1);
}

/** A file near the top whose bodies found no room is shown by its likeliest signatures rather than dropped. */
function showDemoted(packer: Packer): void {
  for (const file of packer.ranking.slice(0, DEMOTED_FILES)) {
    if (packer.selection.shows(file.path)) continue;
    const signatures = signaturesOf(file, `${file.reasons[0]}; there was room only for signatures`);
    packer.addSome(signatures, packer.limitFor(SHARE.demoted, MIN_TOKENS.companion / 2), SIGNATURES_WHEN_DEMOTED);
  }
}

function signaturesOf(file: ScopedFile, reason: string): Choice[] {
  return likeliestDefinitions(file)
    .map((position) => signatureOf(file.source, position, reason))
    .filter(({ spans }) => spans.length > 0);
}
