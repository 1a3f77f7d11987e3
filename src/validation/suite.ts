// The user's test command, with what its first run showed.
import { UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import type { CheckPurpose } from "../core/validation-events.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, type Checker, failuresOf } from "./checks.ts";
import { hasUnnamedPasses } from "./compare.ts";
import { leftOutAdvice, throwIfNotStarted } from "./start-errors.ts";
import { isNamed, namedInTask } from "./targets.ts";
import { readTestCommand } from "./test-command.ts";
import type { Changes, ValidatorOptions } from "./types.ts";

export interface SuiteRun {
  readonly purpose: CheckPurpose;
  readonly changes: Changes;
  /** A complete run. Where the first one timed out, it shows how long this one is worth waiting for. */
  readonly timedBy?: Check;
}

export interface Suite {
  readonly baseline: Check;
  readonly targets: readonly string[];
  runAll(request: SuiteRun): Promise<Check>;
  /** `names` are tests of `seen`. Undefined where the runner cannot select them. */
  runSome(request: SuiteRun, names: readonly string[], seen: Check): Promise<Check | undefined>;
}

/** An edit that loops forever should not cost the whole default limit. The floor leaves room for a rebuild. */
const EDIT_TIMEOUT = { factor: 5, floorMs: 60_000 };

export async function startSuite(
  run: RunContext,
  workspace: Workspace,
  checker: Checker,
  options: ValidatorOptions & { readonly testCommand: string },
): Promise<Suite> {
  const { runners, full, select } = readTestCommand(options.testCommand, workspace.root, workspace.paths);
  const baseline = await checker.check({ purpose: "baseline", command: full, runners });
  throwIfNotStarted("The test command", baseline, workspace);
  const warn = (message: string): void => run.emit({ type: "warning", message });
  const advice = leftOutAdvice(baseline, workspace);
  if (advice) warn(advice);
  // A suite that stopped at its start or timed out says nothing of how long it takes.
  const ranThrough = baseline.passed > 0 && !failuresOf(baseline).some(({ whole }) => whole);
  const usualMs = options.timeoutSeconds === undefined && ranThrough ? limitAfter(baseline) : undefined;
  const check = (command: string, { purpose, changes, timedBy }: SuiteRun): Promise<Check> => {
    const timeoutMs = timedBy && baseline.timedOut ? Math.min(limitAfter(timedBy), baseline.limitMs) : usualMs;
    return checker.check({ purpose, command, changes, runners, timeoutMs });
  };
  return {
    baseline,
    targets: chooseTargets(baseline, options, warn),
    runAll: (request) => check(full, request),
    async runSome(request, names, seen): Promise<Check | undefined> {
      if (names.some((name) => baseline.tests.get(name)?.whole || seen.tests.get(name)?.whole)) return undefined;
      const command = select(names.map((name) => seen.tests.get(name)?.reportedName ?? name));
      return command === undefined ? undefined : await check(command, request);
    },
  };
}

function limitAfter({ durationMs }: Check): number {
  return Math.max(EDIT_TIMEOUT.floorMs, EDIT_TIMEOUT.factor * durationMs);
}

function chooseTargets(baseline: Check, options: ValidatorOptions, warn: (message: string) => void): string[] {
  const failing = failuresOf(baseline).map(({ name }) => name);
  // While a file or the command fails as a whole, a named test may be hidden behind it.
  const unopened = failuresOf(baseline).filter(({ whole }) => whole).map(({ name }) => name);
  if (!options.targetTests?.length) {
    const named = namedInTask(failing, options.task);
    return named.length > 0 ? named : failing;
  }
  const targets = options.targetTests.flatMap((given) => {
    const matches = [...baseline.tests.values()].filter((test) => isNamed(test.reportedName ?? test.name, given));
    const failingMatches = matches.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
    if (failingMatches.length > 0) return failingMatches;
    if (matches.length === 0 && unopened.length > 0) return unopened;
    if (matches.length === 0 && baseline.recognised && !hasUnnamedPasses(baseline)) {
      throw new UsageError(`--target-test ${given} names none of the tests that the test command runs.`, {
        hint: failing.length > 0
          ? `These fail: ${failing.slice(0, 5).join(", ")}`
          : "No test fails; leave the flag out.",
      });
    }
    warn(`${given} does not fail before any edit, so it cannot show a fix.`);
    return [];
  });
  return [...new Set(targets)];
}
