// Runs a result again before it is believed, since tests can be flaky. It runs as few tests as the runner allows.
import type { Check } from "./checks.ts";
import { failsAgain, nowPasses } from "./compare.ts";
import type { Suite } from "./suite.ts";
import { listed } from "./targets.ts";
import type { Selection, SuiteRun } from "./test-runs.ts";
import type { Changes, Names } from "./types.ts";

/** What a second run without the edit showed of tests that pass with it. */
export interface Confirmation {
  readonly fixed: Names;
  /** Neither passed nor failed as before. */
  readonly unproven: Names;
  /** Set if any is unproven: why. */
  readonly doubt?: string;
}

/** A suite that takes longer is never run whole only to see a good result twice. */
const QUICK_SUITE_MS = 5_000;

export class Repeats {
  constructor(private readonly suite: Suite) {}

  /** What confirms a good result of these tests, if anything is worth running. `timed` is a run of the whole suite. */
  selectionFor(names: Names, seen: Check, timed: Check): Selection | undefined {
    const { runs, baseline } = this.suite;
    // One timeout is too little to call a hang.
    const isAffordable = timed.durationMs < QUICK_SUITE_MS || baseline.timedOut;
    return runs.named(names, seen) ?? (isAffordable ? runs.all : undefined);
  }

  /** Those of `names`, which failed in `before`, that pass once more. One that needs the others gets them. */
  async passAgain(selection: Selection, changes: Changes, names: Names, before: Check): Promise<Names> {
    if (names.length === 0) return [];
    const again = await selection({ purpose: "rerun", changes });
    const passing = names.filter((name) => nowPasses(name, before, again));
    if (passing.length === names.length || !again.isPartial) return passing;
    return await this.passAgain(this.suite.runs.all, changes, names, before);
  }

  /** Only a pass in a run that ends properly clears a test that failed in `seen`. */
  async stayFailing(request: SuiteRun, names: Names, seen: Check): Promise<Names> {
    if (names.length === 0) return [];
    const again = await this.#untilFailed(this.suite.runs.named(names, seen), request, names);
    return names.filter((name) => !nowPasses(name, seen, again) || again.commandFailure);
  }

  /** Runs again, with only `tests` changed, what failed in `seen` and passes in `passing`. */
  async failWithoutEdit(
    selection: Selection,
    tests: Changes,
    names: Names,
    seen: Check,
    passing: Check,
  ): Promise<Confirmation> {
    if (names.length === 0) return { fixed: [], unproven: [] };
    const request: SuiteRun = { purpose: "without_edit", changes: tests, timedBy: passing };
    const again = await (seen.isPartial ? selection(request) : this.#untilFailed(selection, request, names));
    const fixed = names.filter((name) => failsAgain(name, seen, again, passing));
    const unproven = names.filter((name) => !fixed.includes(name) && !nowPasses(name, seen, again));
    return { fixed, unproven, doubt: unproven.length > 0 ? doubtAbout(unproven, seen, again) : undefined };
  }

  /** Passing on its own does not clear a test, as its failure may need the others to run before it. */
  async #untilFailed(selection: Selection | undefined, request: SuiteRun, names: Names): Promise<Check> {
    const first = await selection?.(request);
    const settles = first && (!first.isPartial || names.every((name) => first.tests.get(name)?.outcome === "failed"));
    return settles ? first : await this.suite.runs.all(request);
  }
}

function doubtAbout(names: Names, seen: Check, again: Check): string {
  const reason = again.timedOut && seen.timedOut
    ? "timed out, and may only have been slow: raise --test-timeout"
    : again.timedOut
    ? "timed out"
    : `ended with exit code ${again.code}, and showed neither a pass nor the same failure`;
  return `The edit may fix ${listed(names)}, but the second run without it ${reason}.`;
}
