import type { EventOf } from "../core/events.ts";
import type { RunContext } from "../core/run-context.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { Session } from "../store/session.ts";
import { assemble } from "./assemble.ts";
import { loadRepository } from "./evidence/repository.ts";
import { type Pin, pinsOf } from "./pins.ts";
import { runStages } from "./runner.ts";
import { FITTED_WEIGHTS, type Weights } from "./scoring.ts";
import type { StageContext } from "./stage.ts";
import { stagesFor, stagesNamed } from "./stages/registry.ts";
import type { RetrievalRequest, RetrievalResult } from "./types.ts";

/** Throws unless these stages can run in this order. */
export function checkStages(names?: readonly string[]): { needsModel: boolean } {
  return { needsModel: stagesNamed(names).some(({ needsModel }) => needsModel) };
}

/** Finds the context for a task. The caller takes over the session and closes it. */
export async function retrieve(
  run: RunContext,
  request: RetrievalRequest,
): Promise<{ result: RetrievalResult; session: Session }> {
  const { result, pins } = await findContext(run, request);
  const session = await Session.create(run.repo, run.taskId, run.gate);
  // Kept so that a refinement adds to what was asked for before.
  await session.put("final_context", { context: result.context, pins });
  return { result, session };
}

/** For a task that ends with its context, and so needs no session. */
export async function findContext(
  run: RunContext,
  request: RetrievalRequest,
): Promise<{ result: RetrievalResult; pins: readonly Pin[] }> {
  await run.gate?.open();
  using knowledge = await KnowledgeBase.open(run.repo);
  const pins = await pinsOf(knowledge, request);
  const result = await buildContext(run, knowledge, request, pins);
  for (const message of shortfalls(result, pins)) run.emit({ type: "warning", message });
  if (result.isWeak) run.emit({ type: "notice", message: weakness(result) });
  return { result, pins };
}

/** What the user would otherwise take to be in the context, or to be missing from the repository. */
function shortfalls({ ranking, files, decisions }: RetrievalResult, pins: readonly Pin[]): string[] {
  if (ranking.length > 0 && files.length === 0) {
    return [`${ranking[0].path} ranks first, but nothing fits: the budget is too small.`];
  }
  return decisions
    .filter(({ path, tier }) => tier === "excluded" && pins.some((pin) => pin.path === path))
    .map(({ path }) => `${path} is pinned, but is left out: the budget is too small for it.`);
}

function weakness({ ranking, hasMap }: RetrievalResult): string {
  const why = ranking.length > 0
    ? "Little in the task points to any code"
    : "Nothing in the repository matches the task";
  const given = hasMap ? ", and the context holds a map of the repository" : "";
  return `${why}, so the evidence is weak${given}. Name the files or definitions that matter, if you know them.`;
}

/** Runs the stages and assembles their choices. It reads the knowledge base and writes nothing. */
export async function buildContext(
  run: RunContext,
  knowledge: KnowledgeBase,
  request: RetrievalRequest,
  pins: readonly Pin[] = [],
  weights: Weights = FITTED_WEIGHTS,
): Promise<RetrievalResult> {
  const stages = stagesFor(request);
  const tokens = Math.min(request.sourceTokens ?? Infinity, request.budget.promptTokens);
  const context: StageContext = { run, request, repository: await loadRepository(knowledge), pins, weights, tokens };
  const result = await assemble(await runStages(stages, context), context);
  run.emit(completion(request.task, result, tokens));
  return result;
}

export function completion(task: string, result: RetrievalResult, available: number): EventOf<"retrieval.completed"> {
  const { used, confidence, isWeak: weak, hasMap: map, decisions } = result;
  return { type: "retrieval.completed", task, used, available, confidence, weak, map, decisions };
}
