// What `plan` and `solve` both start from: the room in a prompt, the context, and the means to widen it.
import { planRoom, type PromptRoom } from "../context/allowance.ts";
import { Counsel } from "../context/model-calls.ts";
import { type ModelSize, modelSize } from "../context/model-size.ts";
import { loadProjectNotes } from "../context/project-notes.ts";
import { Recovery } from "../context/recovery/recovery.ts";
import type { PlanResult } from "../context/recovery/types.ts";
import { reviewContext } from "../context/review.ts";
import { TaskContext } from "../context/task-context.ts";
import { warnOfNamedSecrets } from "../context/withheld.ts";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import { countTokens } from "../core/tokens.ts";
import { makePlan } from "../planning/plan.ts";
import { SEARCH_REPLACE } from "./strategies/blocks/strategy.ts";
import type { TaskOptions } from "./types.ts";

export interface Layout {
  readonly size: ModelSize;
  readonly room: PromptRoom;
  /** Under their heading, and cut to their room. */
  readonly notes: string;
}

export interface Briefing extends Layout, AsyncDisposable {
  readonly context: TaskContext;
  readonly recovery: Recovery;
  readonly counsel: Counsel;
}

/** Throws if the task does not fit, which is best known before any test has run. */
export async function layOut(run: RunContext, { task, answers = [], model, budget }: TaskOptions): Promise<Layout> {
  warnOfNamedSecrets(run, task);
  const size = modelSize(model);
  const notes = section("Project notes:", await loadProjectNotes(run));
  // Planned for the longer of the two formats' instructions, since `auto` may change between them.
  const fixed = { instructions: SEARCH_REPLACE, task: paragraphs(section("Task:", task), ...answers), notes };
  const room = planRoom(budget, size, fixed);
  return { size, room, notes: clip(notes, room.notes) };
}

/** Retrieves, and lets the user review what came. `evidence` is the output of failing tests. */
export async function brief(
  run: RunContext,
  options: TaskOptions,
  layout: Layout,
  evidence?: string,
): Promise<Briefing> {
  const { task, budget, stages, files, symbols, model, askUser } = options;
  const request = { task, budget, sourceTokens: layout.room.sources, stages, files, symbols, model, evidence };
  await using stack = new AsyncDisposableStack();
  const context = stack.use(await TaskContext.open(run, request, options.answers));
  const setAside = { instructions: countTokens(SEARCH_REPLACE), task: countTokens(task), notes: layout.room.notes };
  await reviewContext(context, askUser, setAside);
  const counsel = new Counsel(run, context);
  // A tiny model's explanations mislead more than they help.
  const explain = layout.size === "tiny" ? undefined : (concept: string) => counsel.explain(model, concept);
  const recovery = new Recovery(run, context, { ...options.recovery, askUser, explain });
  const owned = stack.move();
  return { ...layout, context, recovery, counsel, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export function planWith(
  run: RunContext,
  options: TaskOptions,
  briefing: Briefing,
  voters: number,
): Promise<PlanResult> {
  const { model, voterModels, temperature, seed, steps } = options;
  return makePlan({ ...options.recovery, ...briefing, run, model, voters, voterModels, temperature, seed, steps });
}

/** Plans from the context that a solve would start with, and edits nothing. */
export async function plan(run: RunContext, options: TaskOptions & { quorum: number }): Promise<PlanResult> {
  await using briefing = await brief(run, options, await layOut(run, options));
  return await planWith(run, options, briefing, options.quorum);
}
