// Decides what the tests say of an edit.
import { isTestPath } from "../core/path-kinds.ts";
import { plural } from "../core/text.ts";
import { type Check, failuresOf, isCommand } from "./checks.ts";
import { compareChecks, failsAgain, newFailures, nowPasses } from "./compare.ts";
import { breakOnPurpose } from "./break-on-purpose.ts";
import type { Suite, SuiteRun } from "./suite.ts";
import { listed } from "./targets.ts";
import type { Changes, Verdict } from "./types.ts";

/** A verdict whose failures are still to be distilled from `check`. */
export type DraftVerdict = Pick<Verdict, "status" | "summary"> & Partial<Verdict> & { readonly check?: Check };

type Names = readonly string[];

/** What a second run without the edit showed of tests that pass with it. */
interface Confirmation {
  readonly fixed: Names;
  /** Neither passed nor failed as before. */
  readonly unproven: Names;
  /** Set if any is unproven: why. */
  readonly doubt?: string;
}

export class TestEvidence {
  /** For each target that was run again without any edit, whether it failed again. */
  readonly #failsSteadily = new Map<string, boolean>();

  constructor(readonly suite: Suite) {}

  async verdictOn(changes: Changes, newTests: Names): Promise<DraftVerdict> {
    const targets = this.#targets();
    const targetRun = await this.suite.runSome({ purpose: "targets", changes }, targets, this.suite.baseline);
    if (targetRun?.timedOut) return timeout(targetRun);
    if (targetRun && targets.every((name) => targetRun.tests.get(name)?.outcome === "failed")) {
      return { ...stillFailing(targets), check: targetRun };
    }
    const check = await this.suite.runAll({ purpose: "suite", changes });
    if (check.timedOut) return timeout(check);
    const { baseline } = this.suite;
    const earlierFailures = failuresOf(check).map(({ name }) => name)
      .filter((name) => baseline.tests.get(name)?.outcome === "failed" && !targets.includes(name));
    return { earlierFailures, check, ...await this.#weigh(changes, newTests, check, targetRun) };
  }

  async #weigh(changes: Changes, newTests: Names, check: Check, targetRun?: Check): Promise<DraftVerdict> {
    const { baseline } = this.suite;
    const { broken: suspects, revealed, lost } = compareChecks(baseline, check, newTests.length > 0);
    const passing = this.#targets().filter((name) => nowPasses(name, baseline, check));
    const broken = await this.#stayBroken(changes, suspects, check);
    if (broken.length > 0) {
      const summary = `The edit breaks ${listed(broken)}.`;
      const unfixed = this.#targets().filter((name) => !passing.includes(name));
      return { status: "failed", cause: "regression", summary, broken, fixed: passing, stillFailing: unfixed };
    }
    const hadTests = baseline.passed > 0 || failuresOf(baseline).some((test) => test !== baseline.commandFailure);
    if (check.code === 0 && check.passed === 0 && (check.recognised || hadTests)) {
      return { status: "unverified", summary: "The test command succeeded without running a test." };
    }
    const { fixed, unproven, doubt } = await this.#confirmFixes(changes, passing, check, targetRun);
    const isOpen = (name: string): boolean => !fixed.includes(name) && !unproven.includes(name);
    const flaky = [...suspects, ...passing.filter(isOpen)];
    const unfixed = [...this.#targets().filter(isOpen), ...revealed];
    if (unfixed.length > 0) {
      // A file that now loads, only to fail, is no target fixed.
      const gained = fixed.some((name) => !baseline.tests.get(name)?.whole) ||
        (fixed.length > 0 && check.passed > baseline.passed);
      if (!gained || lost > 0) return { ...stillFailing(unfixed), flaky };
      const summary = `The edit fixes ${listed(fixed)}, but not ${listed(unfixed)}.`;
      return { status: "partial", summary, fixed, stillFailing: unfixed, flaky };
    }
    if (lost > 0) {
      const summary = `With the edit, ${plural(lost, "test")} that passed before did not run.`;
      return { status: "unverified", summary, fixed, flaky };
    }
    if (doubt) return { status: "unverified", summary: doubt, fixed, flaky };
    if (fixed.length === 0) return { flaky, ...await this.#verdictWithoutTarget(changes, newTests, check) };
    return { flaky, ...await this.#verdictWithoutNewTests(changes, fixed) };
  }

  /** A new test file runs in the process of the old ones, where it can replace the code that they test. */
  async #verdictWithoutNewTests(changes: Changes, fixed: Names): Promise<DraftVerdict> {
    const tests = changes.filter(({ path }) => isTestPath(path));
    // An edited test may need the new files, and is flagged anyway.
    if (tests.length === 0 || tests.some(({ before }) => before)) return solved(fixed, this.suite.baseline);
    const code = changes.filter((change) => !tests.includes(change));
    const standing = await this.#passAgain(code, fixed, this.suite.baseline);
    if (standing.length === fixed.length) return solved(fixed, this.suite.baseline);
    const propped = listed(fixed.filter((name) => !standing.includes(name)));
    const summary = `Without the new ${listed(tests.map(({ path }) => path))}, the edit does not fix ${propped}.`;
    return { status: "unverified", summary, fixed: standing };
  }

  async #verdictWithoutTarget(changes: Changes, newTests: Names, check: Check): Promise<DraftVerdict> {
    const tests = changes.filter(({ path }) => isTestPath(path));
    const code = changes.filter((change) => !tests.includes(change));
    if (code.length > 0 && tests.some(({ path }) => newTests.includes(path))) {
      const bare = await this.suite.runAll({ purpose: "without_edit", changes: tests, timedBy: check });
      const failing = newFailures(this.suite.baseline, bare).map(({ name }) => name);
      const passing = failing.filter((name) => nowPasses(name, bare, check));
      const steady = await this.#passAgain(changes, passing, bare);
      const { fixed, doubt } = await this.#failWithoutEdit(tests, steady, bare, check);
      if (doubt) return { status: "unverified", summary: doubt, fixed };
      if (fixed.length > 0) return solved(fixed, bare);
    }
    // A new test that passes without the edit vouches for nothing, so it stays out of this run.
    const kept = tests.filter(({ before }) => before);
    const sabotaged = code.length > 0 ? [...code.map(breakOnPurpose), ...kept] : tests.map(breakOnPurpose);
    const probe = await this.suite.runAll({ purpose: "broken_on_purpose", changes: sabotaged, timedBy: check });
    const isNoticed = newFailures(check, probe).some(({ whole }) => !probe.timedOut || !whole);
    if (isNoticed) {
      return { status: "no_regression", summary: "The tests execute the edited files, and none that passed fails." };
    }
    const summary = probe.timedOut
      ? "The run that shows whether a test executes the edited files timed out."
      : "No test executes the edited files: they can be broken unnoticed.";
    return { status: "unverified", summary };
  }

  /** A fix counts once the test has passed twice with the edit and failed twice without. */
  async #confirmFixes(changes: Changes, passing: Names, check: Check, targetRun?: Check): Promise<Confirmation> {
    const { baseline } = this.suite;
    const seenOnce = passing.filter((name) => targetRun?.tests.get(name)?.outcome !== "passed");
    const seenTwice = await this.#passAgain(changes, seenOnce, baseline);
    const steady = passing.filter((name) => !seenOnce.includes(name) || seenTwice.includes(name));
    const untried = steady.filter((name) => !this.#failsSteadily.has(name));
    const { fixed, unproven, doubt } = await this.#failWithoutEdit([], untried, baseline, check);
    for (const name of untried) if (!unproven.includes(name)) this.#failsSteadily.set(name, fixed.includes(name));
    return { fixed: steady.filter((name) => this.#failsSteadily.get(name)), unproven, doubt };
  }

  async #passAgain(changes: Changes, names: Names, before: Check): Promise<string[]> {
    if (names.length === 0) return [];
    const again = await this.suite.runAll({ purpose: "rerun", changes });
    return names.filter((name) => nowPasses(name, before, again));
  }

  /** Only a pass in a run that ends properly clears a test that failed with the edit. */
  async #stayBroken(changes: Changes, names: Names, seen: Check): Promise<string[]> {
    if (names.length === 0) return [];
    const again = await this.#repeat({ purpose: "rerun", changes }, names, seen);
    return names.filter((name) => !nowPasses(name, seen, again) || again.commandFailure);
  }

  /** Runs again, with only `tests` changed, what failed in `seen` and passes in `passing`. */
  async #failWithoutEdit(tests: Changes, names: Names, seen: Check, passing: Check): Promise<Confirmation> {
    if (names.length === 0) return { fixed: [], unproven: [] };
    const again = await this.#repeat({ purpose: "without_edit", changes: tests, timedBy: passing }, names, seen);
    const fixed = names.filter((name) => failsAgain(name, seen, again, passing));
    const unproven = names.filter((name) => !fixed.includes(name) && !nowPasses(name, seen, again));
    return { fixed, unproven, doubt: unproven.length > 0 ? doubtAbout(unproven, seen, again) : undefined };
  }

  /** Passing on its own does not clear a test, as its failure may need the others to run before it. */
  async #repeat(request: SuiteRun, names: Names, seen: Check): Promise<Check> {
    const alone = await this.suite.runSome(request, names, seen);
    if (alone && names.every((name) => alone.tests.get(name)?.outcome === "failed")) return alone;
    return await this.suite.runAll(request);
  }

  #targets(): string[] {
    return this.suite.targets.filter((name) => this.#failsSteadily.get(name) !== false);
  }
}

function solved(fixed: Names, seen: Check): DraftVerdict {
  const summary = fixed.length === 1 && isCommand(fixed[0], seen)
    ? "The test command fails without the edit and succeeds with it."
    : `The edit fixes ${listed(fixed)}, and no test that passed fails.`;
  return { status: "solved", summary, fixed };
}

function doubtAbout(names: Names, seen: Check, again: Check): string {
  const reason = again.timedOut && seen.timedOut
    ? "timed out, and may only have been slow: raise --test-timeout"
    : again.timedOut
    ? "timed out"
    : `ended with exit code ${again.code}, and showed neither a pass nor the same failure`;
  return `The edit may fix ${listed(names)}, but the second run without it ${reason}.`;
}

function stillFailing(names: Names): DraftVerdict {
  return { status: "failed", cause: "still_failing", summary: `Still failing: ${listed(names)}.`, stillFailing: names };
}

function timeout(check: Check): DraftVerdict {
  const summary = "With the edit, the tests did not finish in time: it may loop forever.";
  const stillFailing = check.commandFailure && [check.commandFailure.name];
  return { status: "failed", cause: "timeout", summary, stillFailing, check };
}
