// The order of the checks, and what each needs of those before it.
import { CONFIG_FILE } from "../../config/config-file.ts";
import { proposeTestCommands } from "../../config/proposals.ts";
import { pickSettings, type Settings } from "../../config/settings.ts";
import { some } from "../../core/format.ts";
import { DEFAULT_LIMITS } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import { findRepository } from "../../git/repository.ts";
import { probeServer } from "../../models/discover.ts";
import { type AskUser, type CallOptions, completeCall } from "../call.ts";
import { DOCTOR, type DoctorRequest } from "../requests.ts";
import { guardedAmong, readConfig, resolveSettings } from "../settings.ts";
import { failed, type Findings, ok, skipped, type Verdict } from "./finding.ts";
import { checkGit, checkIndex, checkInstall } from "./local-checks.ts";
import { checkModel } from "./model-checks.ts";
import { checkSandbox } from "./sandbox-check.ts";
import { checkTests } from "./test-check.ts";

const NEEDS_REPOSITORY = skipped("It needs a repository.");
const ADD_USE_CONFIG = skipped(`${CONFIG_FILE} names it, and is used only on your word.`, "Run `cra doctor -c`.");

/** One check that fails hides no other that can still be made, so `folder` need not be in a repository. */
export async function examine(folder: string, request: DoctorRequest, call?: CallOptions): Promise<Findings> {
  const { signal, onEvent: emit, askUser } = completeCall(call);
  const attempt = (check: () => Promise<Verdict>): Promise<Verdict> => check().catch((error) => failed(error, signal));
  let repo: string | undefined;
  let saved: Settings | undefined;
  let settings: Settings = request;

  const install = await attempt(checkInstall);
  const git = await attempt(async () => checkGit(repo = await findRepository(folder)));
  const config = repo === undefined ? NEEDS_REPOSITORY : await attempt(async () => {
    saved = await readConfig(repo!);
    settings = await settingsToCheck({ repo: repo!, askUser }, request, saved);
    return ok(
      saved ? `${CONFIG_FILE} holds ${plural(Object.keys(saved).length, "setting")}` : "none yet; flags will do",
    );
  });
  const index = repo === undefined ? NEEDS_REPOSITORY : await attempt(() => checkIndex(repo!));

  const run: RunContext = { repo: repo ?? folder, taskId: crypto.randomUUID(), limits: DEFAULT_LIMITS, emit, signal };
  const { model, test_command } = settings;
  const unusable = config.status === "failed" && skipped("No flag names it, and the config cannot be used.");
  const ofModel = model ? await checkModel(run, { ...settings, model }) : {
    model: unusable || (saved?.model ? ADD_USE_CONFIG : await attempt(() => noModel(settings, signal))),
    window: skipped("It needs a model."),
  };
  const sandbox = install.status === "failed"
    ? skipped("It needs the cache.")
    : await attempt(() => checkSandbox(settings, repo, signal));
  const tests = repo === undefined
    ? NEEDS_REPOSITORY
    : test_command
    ? await attempt(() => checkTests(run, { ...settings, test_command }))
    : unusable || (saved?.test_command ? ADD_USE_CONFIG : await noTestCommand(repo));
  return { install, git, config, index, ...ofModel, sandbox, tests };
}

/** As for any call, the config's server and commands are used only under `use_config`, or when the user agrees. */
async function settingsToCheck(
  call: { repo: string; askUser: AskUser },
  request: DoctorRequest,
  config: Settings | undefined,
): Promise<Settings> {
  const values = pickSettings(guardedAmong(config ?? {}), (name) => !request[name]);
  const use_config = request.use_config ||
    (Object.keys(values).length > 0 && await call.askUser.tryConfig?.({ values }));
  const needs = { uses: DOCTOR.settings, required: [] };
  return await resolveSettings(call, { request: { ...request, use_config }, config }, needs);
}

async function noModel({ base_url }: Settings, signal: AbortSignal): Promise<Verdict> {
  const names = base_url && (await probeServer(base_url, signal))?.models.map(({ name }) => name);
  if (names && names.length > 0) return skipped(`The server has ${some(names, 8)}.`, "Name one with --model.");
  return skipped("No model is named.", "Run `cra` to choose one, or add --model NAME --base-url URL.");
}

async function noTestCommand(repo: string): Promise<Verdict> {
  const [proposal] = await proposeTestCommands(repo);
  return skipped(
    "No test command is named.",
    proposal ? `Add --test-command "${proposal.command}", as ${proposal.source} suggests.` : "Add --test-command CMD.",
  );
}
