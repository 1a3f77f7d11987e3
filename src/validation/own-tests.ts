// What the tests that a patch brings along are worth.
import { type Check, failuresOf } from "./checks.ts";
import { hasUnnamedPasses, newFailures, nowPasses } from "./compare.ts";
import type { Patch } from "./patch.ts";
import { importsInVain } from "./patch-text.ts";
import type { Confirmation, Repeats } from "./repeats.ts";
import { titleOfTest } from "./runners/names.ts";
import type { Suite } from "./suite.ts";
import type { Selection } from "./test-runs.ts";
import type { Names, OwnTests } from "./types.ts";

export interface OwnProof extends Confirmation {
  readonly ownTests?: OwnTests;
  readonly isSeenOnce?: boolean;
}

export class OwnTestEvidence {
  constructor(private readonly suite: Suite, private readonly repeats: Repeats) {}

  /** Those of these failures, none of which was seen before, that are the patch's own tests. */
  ownAmong(names: Names, patch: Patch, check: Check): Names {
    const { baseline } = this.suite;
    if (patch.tests.length === 0) return [];
    // Behind a file that did not load there may be tests of the user's that nobody has seen.
    const mayBeHidden = failuresOf(baseline).some(({ whole }) => whole);
    const created = createdBy(patch);
    return names.filter((name) => {
      if (baseline.tests.has(name)) return false;
      const { reportedName, whole } = check.tests.get(name) ?? {};
      if (!reportedName) return false;
      const isAdded = patch.added.some(({ title }) => title === titleOfTest(reportedName));
      return isAdded || created.includes(this.suite.runs.fileOf(reportedName, created) ?? "") ||
        (!whole && !mayBeHidden && !hasUnnamedPasses(baseline));
    });
  }

  /** The files that hold the patch's tests, without those that only support them. */
  filesOf({ tests, added }: Patch): string[] {
    const { baseline, runs } = this.suite;
    const stems = tests.map(({ path }) => /([^/.]+)[^/]*$/.exec(path)?.[1] ?? path);
    const near = [...baseline.tests.keys()].filter((name) => stems.some((stem) => name.includes(stem)));
    const holding = new Set([...added.map(({ path }) => path), ...near.map((name) => runs.fileOf(name))]);
    return tests.filter(({ path, after }) => after && holding.has(path)).map(({ path }) => path);
  }

  /** Which of the patch's tests fail without its code. `check` is a run of the whole suite, in which they pass. */
  async prove(patch: Patch, check: Check): Promise<OwnProof> {
    const { baseline, runs } = this.suite;
    const fresh = [...check.tests.values()].filter(({ name, outcome }) =>
      outcome === "passed" && !baseline.tests.has(name)
    )
      .map(({ name }) => name);
    // An assertion added to an old test has no new name, and a new data file may have no test file.
    const narrow = [fresh.length > 0 && runs.named(fresh, check), runs.inFiles(this.filesOf(patch))]
      .filter((selection) => typeof selection === "function");
    const isAllNew = patch.tests.every(({ before }) => !before) && fresh.length > 0;
    for (const selection of narrow.length === 0 ? [runs.all] : isAllNew ? narrow.slice(0, 1) : narrow) {
      const proof = await this.#proveBy(selection, patch, check);
      if (proof.fixed.length > 0 || proof.doubt) return proof;
    }
    return { fixed: [], unproven: [] };
  }

  async #proveBy(selection: Selection, patch: Patch, check: Check): Promise<OwnProof> {
    const { changes, tests } = patch;
    const bare = await selection({ purpose: "without_edit", changes: tests, timedBy: check });
    const failing = newFailures(this.suite.baseline, bare).map(({ name }) => name);
    const passing = failing.filter((name) => nowPasses(name, bare, check))
      .filter((name) => !bare.tests.get(name)?.whole || !importsInVain(patch));
    if (passing.length === 0) return { fixed: [], unproven: [] };
    const passesWith = async (changes: Patch["changes"], purpose: "rerun" | "cross_test"): Promise<Names> => {
      const again = await selection({ purpose, changes });
      return passing.filter((name) => nowPasses(name, bare, again));
    };
    const ownTests: OwnTests = {
      changes: tests,
      run: async (changes) => (await passesWith(changes, "cross_test")).length === passing.length,
    };
    if (!bare.isPartial && !this.repeats.selectionFor(passing, bare, check)) {
      return { fixed: passing, unproven: [], ownTests, isSeenOnce: true };
    }
    // The very same command has to pass, or the failure may come from running these tests alone.
    const steady = await passesWith(changes, "rerun");
    const confirmation = await this.repeats.failWithoutEdit(selection, tests, steady, bare, check);
    return { ...confirmation, fixed: this.#byOwnNames(confirmation.fixed, bare, check), ownTests };
  }

  /** Where a file did not even load without the code, its new tests say more than its name. */
  #byOwnNames(fixed: Names, bare: Check, check: Check): Names {
    const fresh = [...check.tests.values()]
      .filter(({ name, outcome }) =>
        outcome === "passed" && !this.suite.baseline.tests.has(name) && !bare.tests.has(name)
      );
    const wholes = fixed.filter((name) => bare.tests.get(name)?.whole);
    if (wholes.length === 0 || fresh.length === 0) return fixed;
    return [...fixed.filter((name) => !wholes.includes(name)), ...fresh.map(({ name }) => name)];
  }
}

function createdBy({ tests }: Patch): string[] {
  return tests.filter(({ before }) => !before).map(({ path }) => path);
}
