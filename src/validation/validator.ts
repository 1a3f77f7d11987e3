import { basename, join } from "node:path";
import { decodeText, readTextSync } from "../core/decode.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { plainLine } from "../exec/lines.ts";
import { type FileChange, sameBytes } from "../workspace/file-change.ts";
import { lstatOrUndefined } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, Checker, failuresOf } from "./checks.ts";
import { distillFailures } from "./distill.ts";
import { type DraftVerdict, TestEvidence } from "./test-evidence.ts";
import type { TestResult } from "./runners/runner.ts";
import { commandError, throwIfNotStarted } from "./start-errors.ts";
import { startSuite, type Suite } from "./suite.ts";
import type { Baseline, Validator, ValidatorOptions, Verdict } from "./types.ts";

type Changes = readonly FileChange[];

interface BeforeEdits {
  readonly lint?: Check;
  readonly suite?: Suite;
  readonly evidence?: TestEvidence;
}

export function createValidator(run: RunContext, workspace: Workspace, options: ValidatorOptions): Validator {
  return new WorkspaceValidator(run, workspace, options);
}

class WorkspaceValidator implements Validator {
  readonly #checker: Checker;
  #start: Promise<BeforeEdits> | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly workspace: Workspace,
    private readonly options: ValidatorOptions,
  ) {
    this.#checker = new Checker(run, workspace, options);
  }

  async baseline(): Promise<Baseline> {
    const { suite } = await (this.#start ??= this.#runBeforeEdits());
    if (!suite) return { failing: [], targets: [], passed: 0, timedOut: false, failure: "", output: "" };
    const { baseline, targets } = suite;
    const failing = failuresOf(baseline).map(({ name }) => name);
    const { passed, timedOut, output } = baseline;
    return {
      failing,
      targets,
      passed,
      timedOut,
      failure: this.#distill(failuresBehind(targets, baseline), []),
      output,
    };
  }

  async validate(
    changes: Changes,
    { newTests = [] }: { readonly newTests?: readonly string[] } = {},
  ): Promise<Verdict> {
    const start = await (this.#start ??= this.#runBeforeEdits());
    // Without a command to run, nothing is written that would make this check.
    await this.workspace.watch?.throwIfChanged(changes);
    const { check, ...draft } = await this.#examine(start, changes, newTests);
    await this.#checker.resetIfUsed();
    const { broken = [], stillFailing = [] } = draft;
    const failure = check ? this.#distill(failuresBehind([...broken, ...stillFailing], check), changes) : "";
    const output = check?.output ?? "";
    return { fixed: [], broken, stillFailing, earlierFailures: [], flaky: [], failure, output, ...draft };
  }

  async #runBeforeEdits(): Promise<BeforeEdits> {
    const { testCommand, lintCommand, setupCommand, testWrapper } = this.options;
    if (setupCommand) {
      // It runs before any code of the model's, and may need the network.
      const setup = await this.#checker.check({ purpose: "setup", command: setupCommand, policy: { confined: false } });
      if (setup.commandFailure) throw commandError("The setup command failed", setup, this.workspace);
      this.workspace.keepAdditions();
    }
    if (testWrapper) {
      const trial = await this.#checker.check({ purpose: "setup", command: "true" });
      if (trial.commandFailure) throw commandError("The test wrapper could not start", trial, this.workspace);
    }
    const lint = lintCommand ? await this.#checker.check({ purpose: "lint", command: lintCommand }) : undefined;
    if (lint) throwIfNotStarted("The lint command", lint, this.workspace);
    const suite = testCommand === undefined
      ? undefined
      : await startSuite(this.run, this.workspace, this.#checker, { ...this.options, testCommand });
    await this.#checker.resetIfUsed();
    // Started only now, as the commands above may rewrite files before the model sees them.
    this.workspace.watch?.start();
    return { lint, suite, evidence: suite && new TestEvidence(suite) };
  }

  async #examine(start: BeforeEdits, changes: Changes, newTests: readonly string[]): Promise<DraftVerdict> {
    const isSame = ({ before, after }: FileChange): boolean => sameBytes(before, after);
    if (changes.every(isSame)) return { status: "no_change", summary: "The edit leaves every file as it was." };
    const { lintCommand: command } = this.options;
    if (command && start.lint) {
      const check = await this.#checker.check({ purpose: "lint", command, changes });
      if (check.commandFailure && lintsWorse(start.lint, check, changes)) {
        const failure = this.#distill([{ ...check.commandFailure, name: "the lint command" }], changes);
        return { status: "failed", cause: "lint", summary: "The lint command refuses the edit.", failure, check };
      }
    }
    return await start.evidence?.verdictOn(changes, newTests) ?? { status: "unverified", summary: "No test was run." };
  }

  #distill(failures: readonly TestResult[], changes: Changes): string {
    return distillFailures(failures, (printed, line) => {
      const text = this.#read(printed.replace(/^\.\//, ""), changes)?.split("\n")[line - 1];
      return text && this.#checker.redact(plainLine(text));
    });
  }

  /** A runner may print a path from a package's folder, so a unique ending is enough. */
  #read(printed: string, changes: Changes): string | undefined {
    const known = [...new Set([...this.workspace.paths, ...changes.map(({ path }) => path)])];
    const matches = known.includes(printed) ? [printed] : known.filter((path) => path.endsWith(`/${printed}`));
    if (matches.length !== 1 || isSecretPath(matches[0])) return undefined;
    const change = changes.find(({ path }) => path === matches[0]);
    const file = join(this.workspace.root, matches[0]);
    if (change) return change.after && decodeText(change.after)?.text;
    return lstatOrUndefined(file)?.isFile ? readTextSync(file) : undefined;
  }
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
