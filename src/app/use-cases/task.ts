// What `ask`, `plan` and `solve` share: a task, an index that is up to date, and open models.
import type { Settings } from "../../config/settings.ts";
import { complaint, wholeNumber } from "../../config/values.ts";
import type { TaskOptions } from "../../context/prepared-task.ts";
import type { RecoverySettings } from "../../context/recovery/types.ts";
import { UsageError } from "../../core/errors.ts";
import type { RunContext } from "../../core/run-context.ts";
import { checkKnowledge } from "../../knowledge/prepare.ts";
import { isEmbeddedModel } from "../../models/names.ts";
import { checkStages } from "../../retrieval/retrieve.ts";
import type { ProjectCall } from "../call.ts";
import { loggedRun, type RunDescription } from "../logged-run.ts";
import { repositoryPaths } from "../paths.ts";
import type { PlanRequest } from "../requests.ts";
import { budgetOf, type SettingsWith } from "../settings.ts";
import { prepareRetrieval, readTask } from "./retrieve.ts";

const MAX_QUORUM = 99;

interface Task<Result> extends Pick<RunDescription<Result>, "command" | "config" | "outcome"> {
  readonly request: PlanRequest;
  readonly settings: SettingsWith<"model" | "context_window" | "reserved_tokens">;
  /** Set where `work` brings the index up to date itself. One that could not be is still refused at once. */
  readonly indexesLater?: boolean;
}

/** Reads the task, brings the index up to date and borrows the models, for the length of `work`. */
export async function runTask<Result>(
  call: ProjectCall,
  { request, settings, indexesLater, ...described }: Task<Result>,
  work: (run: RunContext, options: TaskOptions & Pick<ProjectCall, "tools">) => Promise<Result>,
): Promise<Result> {
  const { askUser, steps, turn, tools } = call;
  const { quorum, quorum_model: voterNames = [], symbol: symbols, answer: answers } = request;
  const { stages, temperature, seed } = settings;
  checkQuorum(quorum, voterNames);
  if (stages) checkStages(stages);
  const budget = budgetOf(described.config, settings);
  const recovery = recoverySettings({ ...described.config, ...settings });
  const task = await readTask(request.task);
  const files = await repositoryPaths(call.repo, request.file);
  const options = { task, answers, files, symbols, budget, stages, temperature, seed, recovery, askUser, steps };

  return await loggedRun(call, { ...described, budget, task, answers, settings }, async (run) => {
    if (!indexesLater) await prepareRetrieval(run, request);
    else await checkKnowledge(run.repo, { prepare: request.prepare ?? false, refresh: !request.no_refresh });
    const names = [...new Set([settings.model, ...voterNames])];
    // Every served model is on the one server that the settings name.
    const models = names.map((model) => {
      const isOwnEngine = model !== settings.model && isEmbeddedModel(model);
      return { ...settings, model, provider: isOwnEngine ? undefined : settings.provider };
    });
    using loan = await call.models.borrow(run, { models, budget, download: askUser.download });
    const voterModels = voterNames.map((name) => loan.models[names.indexOf(name)]);
    const inThread = turn && { ...await turn.begin(run, task, answers ?? []), onPatch: turn.keep.bind(turn) };
    return await work(run, { ...options, ...inThread, tools, model: loan.models[0], voterModels });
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
