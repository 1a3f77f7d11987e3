import { UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { Session } from "../store/session.ts";
import { assemble } from "./assemble.ts";
import { loadRepository } from "./evidence/repository.ts";
import { type Pin, pinFile, pinSymbol } from "./pins.ts";
import { runStages } from "./runner.ts";
import { FITTED_WEIGHTS, type Weights } from "./scoring.ts";
import type { StageContext } from "./stage.ts";
import { stagesNamed } from "./stages/registry.ts";
import type { RefinementRequest, RetrievalRequest, RetrievalResult } from "./types.ts";

/** What retrieval keeps in the session, so that a refinement adds to what was asked for before. */
interface FinalContext {
  readonly context: string;
  readonly pins: readonly Pin[];
}

/** Throws unless these stages can run in this order. */
export function checkStages(names?: readonly string[]): { needsModel: boolean } {
  return { needsModel: stagesNamed(names).some(({ needsModel }) => needsModel) };
}

/** Finds the context for a task. The caller takes over the session and closes it. */
export async function retrieve(
  run: RunContext,
  request: RetrievalRequest,
): Promise<{ result: RetrievalResult; session: Session }> {
  using knowledge = await KnowledgeBase.open(run.repo);
  const pins: Pin[] = [];
  for (const path of request.files ?? []) pins.push(...await pinFile(knowledge, path, "pinned with --file"));
  for (const name of request.symbols ?? []) {
    pins.push(...await pinSymbol(knowledge, name, `defines ${name}, pinned with --symbol`));
  }
  const result = await buildContext(run, knowledge, request, pins);
  const session = await Session.create(run.repo, run.taskId);
  await session.put("final_context", { context: result.context, pins } satisfies FinalContext);
  return { result, session };
}

/** A new context within the same budget, which also holds what the session's refinement request asks for. */
export async function refine(run: RunContext, session: Session, request: RetrievalRequest): Promise<RetrievalResult> {
  using knowledge = await KnowledgeBase.open(run.repo);
  const wanted = await session.get<RefinementRequest>("refinement_request");
  const attempt = await session.get<{ failure?: string }>("attempt_summary");
  const pins = [...(await session.get<FinalContext>("final_context"))?.pins ?? []];
  const { missing_files = [], missing_symbols = [], missing_tests = [], reason = "" } = wanted ?? {};

  // What the model asks for may not exist; its words still count as evidence.
  const orNothing = (error: unknown): Pin[] => error instanceof UsageError ? [] : throwAgain(error);
  const why = (item: string): string => `an attempt needed ${item}`;
  for (const item of [...missing_files, ...missing_tests.filter((test) => !test.includes("::"))]) {
    pins.push(...await pinFile(knowledge, item, why(item)).catch(orNothing));
  }
  for (const item of [...missing_symbols, ...missing_tests.map((test) => test.split("::").at(-1)!)]) {
    pins.push(...await pinSymbol(knowledge, item, why(item)).catch(orNothing));
  }
  const evidence = [request.evidence, attempt?.failure, reason, ...missing_files, ...missing_symbols, ...missing_tests]
    .join("\n");
  const result = await buildContext(run, knowledge, { ...request, evidence }, pins);
  await session.put("final_context", { context: result.context, pins } satisfies FinalContext);
  return result;
}

/** Runs the stages and assembles their choices. It reads the knowledge base and writes nothing. */
export async function buildContext(
  run: RunContext,
  knowledge: KnowledgeBase,
  request: RetrievalRequest,
  pins: readonly Pin[] = [],
  weights: Weights = FITTED_WEIGHTS,
): Promise<RetrievalResult> {
  const stages = stagesNamed(request.stages);
  const tokens = Math.min(request.sourceTokens ?? Infinity, request.budget.promptTokens);
  const context: StageContext = { run, request, repository: await loadRepository(knowledge), pins, weights, tokens };
  const result = await assemble(await runStages(stages, context), context);
  run.emit({
    type: "retrieval.completed",
    task: request.task,
    used: result.used,
    available: tokens,
    decisions: result.decisions,
  });
  return result;
}

function throwAgain(error: unknown): never {
  throw error;
}
