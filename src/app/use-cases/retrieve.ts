import type { Settings } from "../../config/settings.ts";
import { UsageError } from "../../core/errors.ts";
import type { RetrievalDecision } from "../../core/events.ts";
import { type BudgetConfig, createBudget, DEFAULT_LIMITS } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { countTokens, tokensAreEstimated } from "../../core/tokens.ts";
import { prepareKnowledge } from "../../knowledge/prepare.ts";
import { readRecentWork } from "../../retrieval/hints/recent-work.ts";
import { checkStages, findContext } from "../../retrieval/retrieve.ts";
import type { ContextFile, RankedFile } from "../../retrieval/types.ts";
import type { ProjectCall } from "../call.ts";
import { fillIn } from "../form.ts";
import { loggedRun } from "../logged-run.ts";
import type { NamedModel } from "../model-pool.ts";
import { repositoryPaths } from "../paths.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS, RETRIEVE, type RetrieveRequest, type TaskSource } from "../requests.ts";
import { budgetOf, limitsOf, readConfig, resolveSettings } from "../settings.ts";

export interface RetrieveResult {
  readonly task_id: string;
  readonly budget: { readonly context_window: number; readonly reserved_tokens: number; readonly used: number };
  /** The estimated probability that the first file of the ranking is one to change. */
  readonly confidence: number;
  /** Whether the ranking is a guess. `context` then says so, and holds a map or all of the code. */
  readonly weak: boolean;
  readonly ranking: readonly RankedFile[];
  readonly files: readonly Pick<ContextFile, "path" | "tier" | "tokens" | "spans">[];
  readonly context: string;
  /** Why each file was included or left out. */
  readonly decisions: readonly RetrievalDecision[];
}

interface Setup {
  readonly budget: BudgetConfig;
  readonly stages?: readonly string[];
  /** Set where a stage needs one. */
  readonly model?: NamedModel;
}

export async function retrieve(call: ProjectCall, given: RetrieveRequest): Promise<RetrieveResult> {
  const request = fillIn(RETRIEVE, given, call.defaults);
  const config = await readConfig(call.repo);
  const { budget, stages, model }: Setup = request.max_tokens === undefined
    ? await setupFromSettings(call, request, config)
    : { budget: budgetOfSize(request.max_tokens, config) };
  const task = await readTask(request.task);
  const files = await repositoryPaths(call.repo, request.file);
  const outcome = ({ context }: RetrieveResult): { context: string } => ({ context });

  return await loggedRun(call, { command: "retrieve", task, config, budget, outcome }, async (run) => {
    const [recentWork] = await Promise.all([readRecentWork(run), prepareRetrieval(run, request)]);
    using loan = model && await call.models.borrow(run, { models: [model], budget, download: call.askUser.download });
    const wanted = { task, budget, stages, files, symbols: request.symbol, recentWork, model: loan?.models[0] };
    const { result } = await findContext(run, wanted);
    const context = run.gate?.clean(result.context) ?? result.context;
    const used = context === result.context ? result.used : countTokens(context);
    return {
      task_id: run.taskId,
      budget: { context_window: budget.contextWindow, reserved_tokens: budget.reservedTokens, used },
      confidence: result.confidence,
      weak: result.isWeak,
      ranking: result.ranking,
      files: result.files.map(({ path, tier, tokens, spans }) => ({ path, tier, tokens, spans })),
      context,
      decisions: result.decisions,
    };
  });
}

async function setupFromSettings(call: ProjectCall, request: RetrieveRequest, config?: Settings): Promise<Setup> {
  const stages = request.stages ?? config?.stages;
  const needsModel = stages !== undefined && checkStages(stages).needsModel;
  const settings = await resolveSettings(call, { request, config }, {
    uses: [...BUDGET_SETTINGS, ...needsModel ? MODEL_SETTINGS : []],
    required: [...BUDGET_SETTINGS, ...needsModel ? ["model" as const] : []],
  });
  return { budget: budgetOf(config, settings), stages, model: needsModel ? settings : undefined };
}

/** The reply is the caller's business, so the budget's reserve lies on top of what it asked for. */
function budgetOfSize(tokens: number, config: Settings | undefined): BudgetConfig {
  const [limits, reserved] = [limitsOf(config), DEFAULT_LIMITS.reserved_output_tokens];
  const window = Math.min(tokens, limits.max_tokens_per_prompt) + reserved;
  return createBudget(window, reserved, { ...limits, max_tokens_per_prompt: window });
}

export async function readTask(source: TaskSource): Promise<string> {
  const task = typeof source === "function" ? await source() : source;
  if (typeof task === "string" && task.trim()) return task.trim();
  throw new UsageError("There is no task.", { hint: "Say in words what to do." });
}

export async function prepareRetrieval(
  run: RunContext,
  { prepare = false, no_refresh }: RetrieveRequest,
): Promise<void> {
  await prepareKnowledge(run, { prepare, refresh: !no_refresh });
  if (!tokensAreEstimated()) return;
  run.emit({
    type: "warning",
    message: "The tokenizer could not load, so token counts are estimates on the high side.",
  });
}
