// What `plan` and `solve` share: the flags of quorum and recovery, and the models that they open.
import type { SettingName, Settings } from "../config/settings.ts";
import { complaint, TEXT, wholeNumber } from "../config/values.ts";
import type { RecoverySettings } from "../context/recovery/types.ts";
import { UsageError } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { isEmbeddedModel } from "../models/names.ts";
import type { Model } from "../models/types.ts";
import { checkStages } from "../retrieval/retrieve.ts";
import type { TaskOptions } from "../solve/types.ts";
import { askerFor } from "./asker.ts";
import type { Flags, Invocation, Outcome } from "./command.ts";
import { withModel } from "./model.ts";
import { repositoryPaths } from "./paths.ts";
import { prepareRetrieval, RETRIEVAL_FLAGS } from "./retrieval.ts";
import { budgetOf, loggedRun, type Project } from "./run.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS, type SettingsWith } from "./settings.ts";
import { readTask } from "./task.ts";

export const DEFAULT_QUORUM: number = 3;
const MAX_QUORUM = 99;

export const PLANNING_FLAGS = {
  ...RETRIEVAL_FLAGS,
  answer: {
    type: TEXT,
    placeholder: "TEXT",
    repeats: true,
    help: "answers an earlier run's question; may be repeated",
  },
  quorum: { type: wholeNumber(1), placeholder: "N", help: "how many voters judge the plan" },
  quorum_model: {
    type: TEXT,
    placeholder: "NAME",
    repeats: true,
    help: "a model that votes in the place of --model; may be repeated",
  },
} as const satisfies Flags;

export const PLANNING_SETTINGS: readonly SettingName[] = [
  ...MODEL_SETTINGS,
  ...BUDGET_SETTINGS,
  "stages",
  "quorum_threshold",
];

type TaskSettings = SettingsWith<"model" | typeof BUDGET_SETTINGS[number]>;

/** Reads the task, brings the index up to date and opens the models, for the length of `work`. */
export async function runTask(
  invocation: Invocation<typeof PLANNING_FLAGS>,
  { project, settings, quorum }: { project: Project; settings: TaskSettings; quorum?: number },
  work: (run: RunContext, options: TaskOptions) => Promise<Outcome>,
): Promise<Outcome> {
  const { flags, steps } = invocation;
  const voterNames = flags.quorum_model ?? [];
  checkQuorum(quorum, voterNames);
  if (settings.stages) checkStages(settings.stages);
  const budget = budgetOf(project, settings);
  const recovery = recoverySettings({ ...project.config, ...settings });
  const task = await readTask(invocation);
  const files = await repositoryPaths(project.repo, flags.file);
  const { stages, temperature, seed } = settings;
  const options = { task, budget, files, stages, temperature, seed, recovery, steps };
  const given = { symbols: flags.symbol, answers: flags.answer, askUser: askerFor(invocation, project.repo) };

  return await loggedRun(invocation, { ...project, budget, task }, async (logged) => {
    const run = steps?.attach(logged) ?? logged;
    await prepareRetrieval(invocation, run);
    const names = [...new Set([settings.model, ...voterNames])];
    return await withModels(invocation, run, { settings, budget }, names, (models) => {
      const voterModels = voterNames.map((name) => models[names.indexOf(name)]);
      return work(run, { ...options, ...given, model: models[0], voterModels });
    });
  });
}

function checkQuorum(quorum: number | undefined, voterNames: readonly string[]): void {
  if (quorum !== undefined && quorum > MAX_QUORUM) {
    throw new UsageError(`--quorum must be at most ${MAX_QUORUM}, not ${quorum}.`, { hint: "Three to five is usual." });
  }
  if (voterNames.length > (quorum ?? 0)) {
    throw new UsageError("--quorum-model names more models than there are voters.", {
      hint: `Add --quorum ${voterNames.length}, or more.`,
    });
  }
}

function recoverySettings(settings: Settings): RecoverySettings {
  const [name, type] = ["CONTEXT_RECOVERY_MAX_RETRIES", wholeNumber(0)];
  const retries = Deno.env.get(name);
  if (retries && type.read(retries) === undefined) {
    throw new UsageError(`${complaint(name, type, retries)}.`, { hint: "Correct it, or unset it." });
  }
  return {
    threshold: settings.quorum_threshold,
    maxRetries: type.read(retries) ?? settings.recovery_max_retries,
    domains: settings.domains,
    langextractUrl: Deno.env.get("LANGEXTRACT_SERVICE_URL"),
  };
}

/** Every served model is on the one server that the settings name. */
function withModels<T>(
  invocation: Invocation,
  run: RunContext,
  { settings, budget }: { settings: TaskSettings; budget: BudgetConfig },
  names: readonly string[],
  work: (models: readonly Model[]) => Promise<T>,
): Promise<T> {
  const open = (models: readonly Model[]): Promise<T> => {
    const model = names[models.length];
    if (model === undefined) return work(models);
    const provider = model !== settings.model && isEmbeddedModel(model) ? undefined : settings.provider;
    return withModel(
      invocation,
      run,
      { settings: { ...settings, model, provider }, budget },
      (one) => open([...models, one]),
    );
  };
  return open([]);
}
