import { sandboxSettingsOf } from "../../config/sandbox.ts";
import type { TaskOptions } from "../../context/prepared-task.ts";
import { UsageError } from "../../core/errors.ts";
import { solve as solveTask } from "../../solve/solve.ts";
import type { SolveOptions, SolveResult } from "../../solve/types.ts";
import type { ProjectCall } from "../call.ts";
import { solveExitCode } from "../exit-codes.ts";
import { fillIn } from "../form.ts";
import { testFolder } from "../paths.ts";
import { BUDGET_SETTINGS, SOLVE, type SolveRequest } from "../requests.ts";
import { readConfig, resolveSettings, type SettingsWith } from "../settings.ts";
import { prepareRetrieval } from "./retrieve.ts";
import { runTask } from "./task.ts";

const REQUIRED = ["model", ...BUDGET_SETTINGS, "max_attempts", "max_refinement_loops"] as const;

export async function solve(call: ProjectCall, given: SolveRequest): Promise<SolveResult> {
  const request = fillIn(SOLVE, given, call.defaults);
  refuseContradictions(given);
  const config = await readConfig(call.repo);
  const settings = await resolveSettings(call, { request, config }, {
    uses: SOLVE.settings.filter((name) => !(request.no_test && name === "test_command")),
    required: [...REQUIRED, ...request.no_test ? [] : ["test_command" as const]],
  });
  const { repo, startedIn } = call;
  const testDir = await testFolder(repo, settings.test_dir, request.test_dir === undefined ? "" : startedIn);
  return await runTask<SolveResult>(call, {
    command: "solve",
    request,
    config,
    settings,
    indexesLater: true,
    outcome: (result) => ({ exit_code: solveExitCode(result, request), ...result }),
  }, (run, options) => {
    const refreshIndex = (): Promise<void> => prepareRetrieval(run, request);
    return solveTask(run, { ...options, ...optionsOf(request, settings), testDir, startedIn, refreshIndex });
  });
}

function optionsOf(
  request: SolveRequest,
  settings: SettingsWith<typeof REQUIRED[number] | "test_command">,
): Omit<SolveOptions, keyof TaskOptions> {
  return {
    quorum: request.quorum,
    maxAttempts: settings.max_attempts,
    maxRefinementLoops: settings.max_refinement_loops,
    editFormat: settings.edit_format,
    mode: settings.mode,
    maxSteps: settings.max_steps,
    testCommand: request.no_test ? undefined : settings.test_command,
    targetTests: request.target_test,
    targets: request.targets,
    candidates: request.candidates,
    timeoutSeconds: settings.test_timeout,
    setupCommand: settings.setup_command,
    lintCommand: settings.lint_command,
    testWrapper: settings.test_wrapper,
    sandbox: sandboxSettingsOf(settings),
    copyIgnored: settings.copy_ignored,
    inPlace: request.in_place,
    allowTestEdits: request.allow_test_edits,
    requireFix: request.require_fix,
    dryRun: request.dry_run,
    commit: request.commit,
  };
}

function refuseContradictions(request: SolveRequest): void {
  const contradiction = [
    request.no_test && request.test_command && "--no-test and --test-command",
    request.no_test && request.target_test?.length && "--no-test and --target-test",
    request.no_test && request.require_fix && "--no-test and --require-fix",
    request.targets === "all" && request.target_test?.length && "--targets all and --target-test",
    request.mode === "agent" && request.in_place && "--mode agent and --in-place",
    request.mode === "agent" && (request.edit_format ?? "auto") !== "auto" && "--mode agent and --edit-format",
    request.dry_run && request.commit && "--dry-run and --commit",
  ].find(Boolean);
  if (contradiction) throw new UsageError(`${contradiction} contradict each other.`, { hint: "Leave one out." });
}
