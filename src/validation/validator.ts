import { basename, join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { plainLine } from "../exec/lines.ts";
import { sameBytes } from "../workspace/file-change.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, Checker, failuresOf } from "./checks.ts";
import { distillFailures } from "./distill.ts";
import { resolvePrinted } from "./frames.ts";
import { type DraftVerdict, TestEvidence } from "./test-evidence.ts";
import type { TestResult } from "./runners/runner.ts";
import { commandError, throwIfNotStarted } from "./start-errors.ts";
import { startSuite } from "./suite.ts";
import type { Baseline, Changes, Validator, ValidatorOptions, Verdict } from "./types.ts";

interface BeforeEdits {
  readonly lint?: Check;
  readonly evidence?: TestEvidence;
}

export function createValidator(run: RunContext, workspace: Workspace, options: ValidatorOptions): Validator {
  const { testCommand, lintCommand, setupCommand, testWrapper } = options;
  const checker = new Checker(run, workspace, options);
  let started: Promise<BeforeEdits> | undefined;

  async function baseline(): Promise<Baseline> {
    const { evidence } = await (started ??= runBeforeEdits());
    if (!evidence) return { failing: [], targets: [], passed: 0, timedOut: false, failure: "", output: "" };
    const { baseline: check, targets } = evidence.suite;
    const failing = failuresOf(check).map(({ name }) => name);
    const failure = distill(failuresBehind(targets, check), []);
    return { failing, targets, passed: check.passed, timedOut: check.timedOut, failure, output: check.output };
  }

  async function validate(changes: Changes, given?: { readonly newTests?: readonly string[] }): Promise<Verdict> {
    const start = await (started ??= runBeforeEdits());
    // Without a command to run, nothing is written that would make this check.
    await workspace.watch?.throwIfChanged(changes);
    const { check, ...draft } = await examine(start, changes, given?.newTests ?? []);
    await checker.resetIfUsed();
    const { broken = [], stillFailing = [] } = draft;
    const failure = check ? distill(failuresBehind([...broken, ...stillFailing], check), changes) : "";
    const output = check?.output ?? "";
    return { fixed: [], broken, stillFailing, earlierFailures: [], flaky: [], failure, output, ...draft };
  }

  async function runBeforeEdits(): Promise<BeforeEdits> {
    if (setupCommand) {
      // It runs before any code of the model's, and may need the network.
      const setup = await checker.check({ purpose: "setup", command: setupCommand, policy: { confined: false } });
      if (setup.commandFailure) throw commandError("The setup command failed", setup, workspace);
      workspace.keepAdditions();
    }
    if (testWrapper) {
      const trial = await checker.check({ purpose: "setup", command: "true" });
      if (trial.commandFailure) throw commandError("The test wrapper could not start", trial, workspace);
    }
    const lint = lintCommand ? await checker.check({ purpose: "lint", command: lintCommand }) : undefined;
    if (lint) throwIfNotStarted("The lint command", lint, workspace);
    const evidence = testCommand === undefined
      ? undefined
      : new TestEvidence(await startSuite(run, workspace, checker, { ...options, testCommand }));
    await checker.resetIfUsed();
    // Started only now, as the commands above may rewrite files before the model sees them.
    workspace.watch?.start();
    return { lint, evidence };
  }

  async function examine(start: BeforeEdits, changes: Changes, newTests: readonly string[]): Promise<DraftVerdict> {
    const isSame = changes.every(({ before, after }) => sameBytes(before, after));
    if (isSame) return { status: "no_change", summary: "The edit leaves every file as it was." };
    if (lintCommand && start.lint) {
      const check = await checker.check({ purpose: "lint", command: lintCommand, changes });
      if (check.commandFailure && lintsWorse(start.lint, check, changes)) {
        const failure = distill([{ ...check.commandFailure, name: "the lint command" }], changes);
        return { status: "failed", cause: "lint", summary: "The lint command refuses the edit.", failure, check };
      }
    }
    return await start.evidence?.verdictOn(changes, newTests) ?? { status: "unverified", summary: "No test was run." };
  }

  function distill(failures: readonly TestResult[], changes: Changes): string {
    return distillFailures(failures, (printed, line) => {
      const text = readPrinted(printed.replace(/^\.\//, ""), workspace, changes)?.split("\n")[line - 1];
      return text && checker.redact(plainLine(text));
    });
  }

  return { baseline, validate };
}

/** The text, with the changes, of the file that a runner means. */
function readPrinted(printed: string, { root, paths }: Workspace, changes: Changes): string | undefined {
  const path = resolvePrinted(printed, [...new Set([...paths, ...changes.map(({ path }) => path)])]);
  if (path === undefined || isSecretPath(path)) return undefined;
  const change = changes.find((change) => change.path === path);
  return change ? change.after && decodeText(change.after)?.text : readTextIfFile(join(root, path));
}

/** The failures of these tests, and that of the command, which may hide them. */
function failuresBehind(names: readonly string[], { tests, commandFailure }: Check): TestResult[] {
  const results = names.length > 0 ? [...names.map((name) => tests.get(name)), commandFailure] : [];
  return [...new Set(results)].filter((result): result is TestResult => result?.outcome === "failed");
}

/** Where the project failed its linter already, an edit is refused only if it draws more complaints. */
function lintsWorse(before: Check, after: Check, changes: Changes): boolean {
  if (before.code === 0 || after.timedOut) return true;
  const complaints = ({ output }: Check): number =>
    output.split("\n").filter((line) =>
      changes.some(({ path }) => line.includes(basename(path))) || /^\s+\d+:\d+\s/.test(line)
    ).length;
  return complaints(after) > complaints(before);
}
