import { sandboxSettingsOf } from "../../config/sandbox.ts";
import type { Settings } from "../../config/settings.ts";
import { ValidationError } from "../../core/errors.ts";
import { count, duration, indented, some } from "../../core/format.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import type { Baseline } from "../../validation/types.ts";
import { createValidator } from "../../validation/validator.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { testFolder } from "../paths.ts";
import { ok, type Verdict, warning } from "./finding.ts";

const SHOWN_LINES = 8;

/** Runs the tests once where `solve` would: in a private copy, which may lack what the checkout has. */
export async function checkTests(run: RunContext, settings: Settings & { test_command: string }): Promise<Verdict> {
  const workspace = await openWorkspace(run, { copyIgnored: settings.copy_ignored });
  const warnings: string[] = [];
  const emit: RunContext["emit"] = (event) => {
    if (event.type === "warning") warnings.push(event.message);
    run.emit(event);
  };
  try {
    const started = performance.now();
    const validator = createValidator({ ...run, emit }, workspace, {
      task: "",
      isFresh: true,
      testCommand: settings.test_command,
      testDir: await testFolder(run.repo, settings.test_dir, ""),
      setupCommand: settings.setup_command,
      lintCommand: settings.lint_command,
      testWrapper: settings.test_wrapper,
      sandbox: sandboxSettingsOf(settings),
      timeoutSeconds: settings.test_timeout,
    });
    const verdict = verdictOn(
      `\`${settings.test_command}\``,
      await validator.baseline(),
      duration(performance.now() - started),
    );
    if (warnings.length === 0) return verdict;
    return warning([verdict.message, ...warnings].join("\n"), verdict.fix ?? "Save what is named with `cra init`.");
  } finally {
    await workspace.close();
  }
}

function verdictOn(command: string, { passed, failing, timedOut, failure }: Baseline, took: string): Verdict {
  if (timedOut) {
    throw new ValidationError(`${command} was stopped after ${took}.`, {
      hint: "Raise --test-timeout, name fewer tests, or turn the runner's watch mode off.",
    });
  }
  if (failing.length === 0) {
    return passed > 0 ? ok(`${command}: ${count(passed)} passed in ${took}`) : warning(
      `${command} succeeds, but names no test that passed.`,
      "Check that it finds your tests. If it does, cra goes by its exit code alone.",
    );
  }
  if (passed > 0) {
    return warning(
      `${command}: ${count(passed)} passed, ${plural(failing.length, "test fails", "tests fail")}: ${some(failing)}`,
      "`cra solve` takes those that a task is about as its targets, and leaves the others be.",
    );
  }
  return warning(
    [`${command} fails, and no test passes:`, ...indented(failure).filter(Boolean).slice(0, SHOWN_LINES)].join("\n"),
    "Mend that, unless it is the task. If the command does better in your checkout, pass what it needs with --copy-ignored or --setup-command.",
  );
}
