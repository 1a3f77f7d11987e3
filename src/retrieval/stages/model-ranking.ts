// The stage that users know as `judge`: in one short call, a model picks the likeliest files from their bare paths.
import { ownFailure, UsageError } from "../../core/errors.ts";
import { fitFirst, type Prompt } from "../../models/fit-prompt.ts";
import { nominalBillions } from "../../models/size.ts";
import type { Model } from "../../models/types.ts";
import { isSweep, type RetrievalState, type ScopedFile, type Stage, type StageContext } from "../stage.ts";
import { taskInBrief } from "./task-in-brief.ts";

/** How many paths it is shown: the first of these that the budget holds. */
const LIST_LENGTHS: readonly number[] = [50, 35, 20, 10, 5, 2];
const MAX_PICKS = 8;
const MAX_REPLY_TOKENS = 80;
const INSTRUCTIONS = "You are shown a task and numbered files of a repository. Pick the few that most likely must " +
  'change to do the task. Answer with JSON only, the most likely first: {"files": [numbers]}';
/** A much smaller model gives back the order that it was shown, so it judges only where the user names the stage. */
const LEAST_BILLIONS = 8;
/** From this confidence on, a call would cost more than it could mend. */
const SURE = 0.6;
/** The share of all probability that the picks divide among them. The fitted probabilities keep the rest. */
const TRUST = 0.5;
/** Each pick gets this much of what the one before it got. */
const DECAY = 0.6;
/** So many picks in the very order of the list are a copy of it. */
const COPIED = 5;

export const judge: Stage = {
  name: "judge",
  needsModel: true,
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { model, judged } = context.request;
    if (!model) {
      throw new UsageError("The judge stage needs a model.", { hint: "Add --model, or leave out the stage." });
    }
    const paths = candidatesOf(state, context);
    if (paths.length < 2) return state;
    const picks = judged ?? await pick(model, paths, context);
    return { ...await weighIn(picks.filter((path) => paths.includes(path)), state, context), judged: picks };
  },
};

/** The judge where no stages are named: it runs only where it is likely to pay, and its failure is not the task's. */
export const judgeWhereItPays: Stage = {
  ...judge,
  isNeeded(state: RetrievalState, context: StageContext): boolean {
    const { request: { model, isAboutTheWhole }, repository: { files, positions }, pins, tokens } = context;
    if ((nominalBillions(model!) ?? 0) < LEAST_BILLIONS || isAboutTheWhole || pins.length > 0) return false;
    // Where every candidate fits, their order hides none.
    const size = candidatesOf(state, context).reduce((sum, path) => sum + files[positions.get(path)!].tokens, 0);
    return (state.confidence ?? 0) < SURE && size > tokens && !isSweep(state);
  },
  run: (state, context) =>
    judge.run(state, context).catch((error) => ({ ...state, judged: unchanged(ownFailure(error), context) })),
};

function candidatesOf({ ranking, runnersUp = [] }: RetrievalState, { pins }: StageContext): string[] {
  return [...ranking.map(({ path }) => path), ...runnersUp]
    .filter((path) => !pins.some((pin) => pin.path === path)).slice(0, LIST_LENGTHS[0]);
}

/** Empty where the model has nothing to add. */
async function pick(model: Model, paths: readonly string[], context: StageContext): Promise<string[]> {
  const { request, request: { budget } } = context;
  const parts = { instructions: INSTRUCTIONS, task: taskInBrief(request) };
  const lists = new Map(LIST_LENGTHS.map((length): [Prompt, string[]] => {
    const list = paths.slice(0, length);
    return [{ parts, request: `Files:\n${list.map((path, i) => `${i + 1}. ${path}`).join("\n")}` }, list];
  }));
  const fitted = await fitFirst(model, budget, lists.keys());
  if (!fitted) return unchanged("the budget is too small for two paths.", context);
  const list = lists.get(fitted.prompt)!;
  const reply = await model.generate({
    purpose: "judge",
    messages: fitted.messages,
    maxTokens: Math.min(MAX_REPLY_TOKENS, budget.reservedTokens),
    schema: answerSchema(list.length),
  });
  const picks = reply.finish === "complete" ? readPicks(reply.text, list) : [];
  if (picks.length === 0) return unchanged("the model's answer named none of the files.", context);
  return picks.length >= COPIED && picks.every((path, i) => path === list[i]) ? [] : picks;
}

function unchanged(why: string, { run }: StageContext): string[] {
  run.emit({ type: "warning", message: `The judge left the order as it was: ${why}` });
  return [];
}

function answerSchema(count: number): Record<string, unknown> {
  const number = { type: "integer", enum: Array.from({ length: count }, (_, i) => i + 1) };
  return {
    type: "object",
    properties: { files: { type: "array", items: number, minItems: 1, maxItems: Math.min(count, MAX_PICKS) } },
    required: ["files"],
    additionalProperties: false,
  };
}

/** A list of numbers; failing that, the paths that the reply writes out. */
function readPicks(reply: string, list: readonly string[]): string[] {
  const numbers = /(?<![\w\])])\[[\s"]*\d[\d\s",]*\]|^[\d\s,]+$/.exec(reply)?.[0].match(/\d+/g);
  const written = list
    .map((path) => ({ path, at: reply.search(new RegExp(`(?<![\\w./-])${RegExp.escape(path)}(?![\\w/-])`)) }))
    .filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at).map(({ path }) => path);
  return [...new Set(numbers?.flatMap((number) => list[Number(number) - 1] ?? []) ?? written)].slice(0, MAX_PICKS);
}

/** Mixes the picks with the fitted probabilities, so that a file which is likely by either stays near the top. */
async function weighIn(
  picks: readonly string[],
  state: RetrievalState,
  { pins }: StageContext,
): Promise<RetrievalState> {
  if (picks.length === 0) return state;
  const unread = picks.filter((path) => state.runnersUp?.includes(path));
  const fitted = unread.length > 0 && state.rankWith ? await state.rankWith(unread) : state.ranking;
  const shares = picks.map((_, place) => DECAY ** place);
  const total = shares.reduce((sum, share) => sum + share, 0);
  const voteFor = (path: string): number => TRUST * (shares[picks.indexOf(path)] ?? 0) / total;
  const isPinned = ({ path }: ScopedFile): number => Number(pins.some((pin) => pin.path === path));
  const ranking = fitted.map((file): ScopedFile => {
    const place = picks.indexOf(file.path);
    const reasons = place < 0 ? file.reasons : [`the judge put it in place ${place + 1}`, ...file.reasons];
    return { ...file, score: (1 - TRUST) * file.score + voteFor(file.path), reasons };
  }).sort((a, b) => isPinned(b) - isPinned(a) || b.score - a.score);

  // Only the first file's confidence is calibrated. How far a judge is right is not, so it never adds to that.
  const [first, before] = [ranking[0], state.ranking[0]];
  const confidence = Math.min(state.confidence ?? 1, first.path === before?.path ? 1 : first.score);
  return { ...state, ranking, confidence, runnersUp: state.runnersUp?.filter((path) => !unread.includes(path)) };
}
