import { SWITCH } from "../../config/values.ts";
import type { RetrievalDecision } from "../../core/events.ts";
import { table } from "../../core/format.ts";
import type { BudgetConfig } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import type { Model } from "../../models/types.ts";
import { checkStages, retrieve } from "../../retrieval/retrieve.ts";
import type { RetrievalResult } from "../../retrieval/types.ts";
import type { Command, Flags, Invocation, Outcome } from "../command.ts";
import { withModel } from "../model.ts";
import { repositoryPaths } from "../paths.ts";
import { filesJson, prepareRetrieval, RETRIEVAL_FLAGS } from "../retrieval.ts";
import { budgetOf, loggedRun, openProject } from "../run.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS, resolveSettings } from "../settings.ts";
import { readTask, TASK_ARGUMENT } from "../task.ts";

const FLAGS = {
  ...RETRIEVAL_FLAGS,
  explain: { type: SWITCH, help: "say why each file was included or left out" },
} as const satisfies Flags;

export const command: Command<typeof FLAGS> = {
  arguments: TASK_ARGUMENT,
  flags: FLAGS,
  settings: [...BUDGET_SETTINGS, "stages", ...MODEL_SETTINGS],
  examples: [
    'cra retrieve --prepare --context-window 12k --reserved-tokens 4k "Cart.total ignores the discount"',
    "cra retrieve -c --explain --task-file issue.md --file shop/cart.py",
    "pytest -q | cra retrieve -c --format json -",
  ],
  run: retrieveContext,
};

async function retrieveContext(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const project = await openProject(invocation);
  const stages = invocation.settings.stages ?? project.config?.stages;
  const needsModel = stages !== undefined && checkStages(stages).needsModel;
  const settings = await resolveSettings(invocation, project, {
    uses: [...BUDGET_SETTINGS, ...needsModel ? MODEL_SETTINGS : []],
    required: [...BUDGET_SETTINGS, ...needsModel ? ["model" as const] : []],
  });
  const budget = budgetOf(project, settings);
  const task = await readTask(invocation);
  const { file, symbol: symbols, explain } = invocation.flags;
  const files = await repositoryPaths(project.repo, file);

  return await loggedRun(invocation, { ...project, budget, task }, async (run) => {
    await prepareRetrieval(invocation, run);
    const retrieveWith = async (model?: Model): Promise<RetrievalResult> => {
      const { result, session } = await retrieve(run, { task, budget, stages, files, symbols, model });
      await session.close();
      return result;
    };
    const result = await (needsModel ? withModel(invocation, run, { settings, budget }, retrieveWith) : retrieveWith());
    if (result.ranking.length === 0) {
      invocation.reporter.note(
        "Nothing in the repository matches the task. Name what matters with --file or --symbol.",
      );
    }
    if (explain) invocation.reporter.note(...explanation(result.decisions));
    return {
      json: { ...toJson(run, budget, result), ...explain && { decisions: result.decisions } },
      text: { exactly: result.context },
      logged: { context: result.context },
    };
  });
}

function toJson(run: RunContext, budget: BudgetConfig, result: RetrievalResult): object {
  const { used, ranking, context } = result;
  return {
    task_id: run.taskId,
    budget: { context_window: budget.contextWindow, reserved_tokens: budget.reservedTokens, used },
    ranking,
    files: filesJson(result),
    context,
  };
}

function explanation(decisions: readonly RetrievalDecision[]): string[] {
  return table(decisions.map(({ stage, tier, path, reason }) => [stage, tier, `${path}: ${reason}`]));
}
