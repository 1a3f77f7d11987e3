import type { SettingName } from "../../config/settings.ts";
import { SWITCH, TEXT } from "../../config/values.ts";
import { UsageError } from "../../core/errors.ts";
import { solve } from "../../solve/solve.ts";
import type { SolveOptions, TaskOptions } from "../../solve/types.ts";
import type { Command, Flags, FlagValues, Invocation, Outcome } from "../command.ts";
import { PLANNING_FLAGS, PLANNING_SETTINGS, runTask } from "../planning.ts";
import { openProject } from "../run.ts";
import { BUDGET_SETTINGS, resolveSettings, type SettingsWith } from "../settings.ts";
import { solveOutcome } from "../solve-outcome.ts";
import { TASK_ARGUMENT } from "../task.ts";

const FLAGS = {
  ...PLANNING_FLAGS,
  quorum: { ...PLANNING_FLAGS.quorum, help: "plan first, and have this many voters judge the plan" },
  no_test: { type: SWITCH, help: "run no tests, and apply the edit unverified" },
  target_test: { type: TEXT, placeholder: "NAME", repeats: true, help: "a test that must pass; may be repeated" },
  allow_test_edits: { type: SWITCH, help: "let the model change existing tests and their configuration" },
  require_fix: { type: SWITCH, help: "apply only a change that makes a failing test pass" },
  dry_run: { type: SWITCH, help: "print the patch and change nothing" },
  commit: { type: SWITCH, help: "commit the changed files" },
  in_place: { type: SWITCH, help: "try edits in the checkout, for a project that cannot run from a copy" },
} as const satisfies Flags;

const REQUIRED = ["model", ...BUDGET_SETTINGS, "max_attempts", "max_refinement_loops"] as const;
const USES: readonly SettingName[] = [
  ...PLANNING_SETTINGS,
  "max_attempts",
  "max_refinement_loops",
  "edit_format",
  "test_command",
  "test_timeout",
  "setup_command",
  "lint_command",
  "test_wrapper",
  "copy_ignored",
];

export const command: Command<typeof FLAGS> = {
  arguments: TASK_ARGUMENT,
  flags: FLAGS,
  settings: USES,
  examples: [
    'cra solve --prepare "Cart.total ignores the discount" \\',
    "  --model qwen3.5:9b --base-url http://localhost:11434 \\",
    "  --context-window 32k --reserved-tokens 4k \\",
    '  --max-attempts 3 --max-refinement-loops 2 --test-command "pytest -q"',
    'cra solve -c "make the tests pass"',
    "cra solve -c --dry-run --task-file issue.md > fix.patch",
  ],
  run: solveTask,
};

async function solveTask(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const { flags } = invocation;
  refuseContradictions(flags, invocation.settings.test_command);
  const project = await openProject(invocation);
  const settings = await resolveSettings(invocation, project, {
    uses: USES.filter((name) => !(flags.no_test && name === "test_command")),
    required: [...REQUIRED, ...flags.no_test ? [] : ["test_command" as const]],
  });
  return await runTask(invocation, { project, settings, quorum: flags.quorum }, async (run, options) => {
    return solveOutcome(invocation, await solve(run, { ...options, ...optionsOf(flags, settings) }), flags);
  });
}

function optionsOf(
  flags: FlagValues<typeof FLAGS>,
  settings: SettingsWith<typeof REQUIRED[number] | "test_command">,
): Omit<SolveOptions, keyof TaskOptions> {
  return {
    quorum: flags.quorum,
    maxAttempts: settings.max_attempts,
    maxRefinementLoops: settings.max_refinement_loops,
    editFormat: settings.edit_format,
    testCommand: flags.no_test ? null : settings.test_command,
    targetTests: flags.target_test,
    testTimeoutSeconds: settings.test_timeout,
    setupCommand: settings.setup_command,
    lintCommand: settings.lint_command,
    testWrapper: settings.test_wrapper,
    copyIgnored: settings.copy_ignored,
    inPlace: flags.in_place,
    allowTestEdits: flags.allow_test_edits,
    requireFix: flags.require_fix,
    dryRun: flags.dry_run,
    commit: flags.commit,
  };
}

function refuseContradictions(flags: FlagValues<typeof FLAGS>, testCommand: string | undefined): void {
  const contradiction = [
    flags.no_test && testCommand && "--no-test and --test-command",
    flags.no_test && flags.target_test && "--no-test and --target-test",
    flags.no_test && flags.require_fix && "--no-test and --require-fix",
    flags.dry_run && flags.commit && "--dry-run and --commit",
  ].find(Boolean);
  if (contradiction) throw new UsageError(`${contradiction} contradict each other.`, { hint: "Leave one out." });
}
