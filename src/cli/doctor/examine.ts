// The order of the checks, and what each needs of those before it.
import { CONFIG_FILE, loadConfig } from "../../config/config-file.ts";
import { proposeTestCommands } from "../../config/proposals.ts";
import { type SettingName, SETTINGS, type Settings } from "../../config/settings.ts";
import type { CraEvent } from "../../core/events.ts";
import { some } from "../../core/format.ts";
import { DEFAULT_LIMITS } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import { findRepository } from "../../git/repository.ts";
import { probeServer } from "../../models/discover.ts";
import type { Invocation } from "../command.ts";
import { askYesOrNo } from "../prompts.ts";
import type { Project } from "../run.ts";
import { resolveSettings, type SETTING_FLAGS } from "../settings.ts";
import { failed, type Findings, ok, skipped, type Verdict } from "./finding.ts";
import { checkGit, checkIndex, checkInstall } from "./local-checks.ts";
import { checkModel } from "./model-checks.ts";
import { checkTests } from "./test-check.ts";

type DoctorInvocation = Invocation<typeof SETTING_FLAGS>;

const NEEDS_REPOSITORY = skipped("It needs a repository.");
const ADD_USE_CONFIG = skipped(`${CONFIG_FILE} names it, and is used only on your word.`, "Run `cra doctor -c`.");

/** One check that fails hides no other that can still be made. */
export async function examine(invocation: DoctorInvocation, uses: readonly SettingName[]): Promise<Findings> {
  const { flags, reporter, signal } = invocation;
  const attempt = (check: () => Promise<Verdict>): Promise<Verdict> => check().catch((error) => failed(error, signal));
  const folder = flags.repo ?? Deno.cwd();
  let repo: string | undefined;
  let saved: Settings | undefined;
  let settings = invocation.settings;

  const install = await attempt(checkInstall);
  const git = await attempt(async () => checkGit(repo = await findRepository(folder)));
  const config = repo === undefined ? NEEDS_REPOSITORY : await attempt(async () => {
    saved = await loadConfig(repo!);
    settings = await settingsToCheck(invocation, { repo: repo!, config: saved }, uses);
    return ok(
      saved ? `${CONFIG_FILE} holds ${plural(Object.keys(saved).length, "setting")}` : "none yet; flags will do",
    );
  });
  const index = repo === undefined ? NEEDS_REPOSITORY : await attempt(() => checkIndex(repo!));

  // The findings say what came of each step, so only what keeps the user waiting is shown as it happens.
  const emit = (event: CraEvent): void => {
    if (flags.verbose || /^(progress|\w+\.started)$/.test(event.type)) reporter.event(event);
  };
  const run: RunContext = { repo: repo ?? folder, taskId: crypto.randomUUID(), limits: DEFAULT_LIMITS, emit, signal };
  const { model, test_command } = settings;
  const unusable = config.status === "failed" && skipped("No flag names it, and the config cannot be used.");
  const ofModel = model ? await checkModel(run, { ...settings, model }) : {
    model: unusable || (saved?.model ? ADD_USE_CONFIG : await attempt(() => noModel(settings, signal))),
    window: skipped("It needs a model."),
  };
  const tests = repo === undefined
    ? NEEDS_REPOSITORY
    : test_command
    ? await attempt(() => checkTests(run, { ...settings, test_command }))
    : unusable || (saved?.test_command ? ADD_USE_CONFIG : await noTestCommand(repo));
  return { install, git, config, index, ...ofModel, tests };
}

/** As for any command, the config's server and commands are used only under -c, or when a terminal agrees to them. */
async function settingsToCheck(
  invocation: DoctorInvocation,
  project: Project,
  uses: readonly SettingName[],
): Promise<Settings> {
  const { flags, screen, reporter } = invocation;
  const offered = uses
    .filter((name) => SETTINGS[name].access === "guarded" && project.config?.[name] && !invocation.settings[name])
    .map((name) => `  ${name} = ${JSON.stringify(project.config![name])}`);
  let { use_config } = flags;
  if (!use_config && offered.length > 0 && screen.canAsk && !flags.yes) {
    reporter.note(`${CONFIG_FILE} holds:`, ...offered);
    use_config = await askYesOrNo(invocation, "Try them, as -c would?");
  }
  return await resolveSettings({ ...invocation, flags: { ...flags, use_config } }, project, { uses, required: [] });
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
