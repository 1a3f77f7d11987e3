// Decides what the tests say of an edit.
import { some } from "../core/format.ts";
import { plural } from "../core/text.ts";
import type { Renaming } from "../edits/guard/renames/whole-patch.ts";
import { type Check, failuresOf, isCommand } from "./checks.ts";
import { compareChecks, nowPasses } from "./compare.ts";
import { Execution, type WatchedRun } from "./execution.ts";
import { ownTestFails, verdictOfLikelyTests } from "./likely-first.ts";
import { OwnTestEvidence } from "./own-tests.ts";
import type { DraftVerdict, Patch } from "./patch.ts";
import { type Confirmation, Repeats } from "./repeats.ts";
import { proppedUp, shortOfTargets, stillFailing, timeout } from "./shortfalls.ts";
import type { Suite } from "./suite.ts";
import { listed, type Targets } from "./targets.ts";
import type { Names, TestGuide } from "./types.ts";
import { UnloadedFiles } from "./unloaded.ts";

export class TestEvidence {
  guide: TestGuide | undefined;
  readonly #repeats: Repeats;
  readonly #own: OwnTestEvidence;
  readonly #execution: Execution;
  readonly #unloaded: UnloadedFiles;
  /** For each failing test that was run again without any edit, whether it failed again. */
  readonly #failsSteadily = new Map<string, boolean>();

  constructor(readonly suite: Suite, public targets: Targets, root: string, task: string, isInPlace: boolean) {
    this.#repeats = new Repeats(suite);
    this.#own = new OwnTestEvidence(suite, this.#repeats);
    this.#execution = new Execution(suite, root, task, isInPlace);
    this.#unloaded = new UnloadedFiles(suite, root);
  }

  /** Where `dropped` is set, the patch is to be judged again without those tests. */
  async verdictOn(patch: Patch): Promise<DraftVerdict> {
    const { baseline, runs } = this.suite;
    const targets = this.#open(this.targets.names);
    // A guessed target may be the wrong one, so the other failures get their chance too.
    const hopes = this.targets.isGuessed && targets.length > 0 ? this.#failing() : targets;
    const targetRun = await runs.named(hopes, baseline)?.({ purpose: "targets", changes: patch.changes });
    if (targetRun?.timedOut) return timeout(targetRun);
    const isHopeless = targetRun && hopes.every((name) => targetRun.tests.get(name)?.outcome === "failed");
    if (isHopeless && patch.tests.length === 0) return { ...stillFailing(targets), check: targetRun };
    const early = await verdictOfLikelyTests(this.suite, patch, this.#own, this.guide);
    if (early) return early;
    const run: WatchedRun = targets.length > 0
      ? { check: await runs.all({ purpose: "suite", changes: patch.changes }) }
      : await this.#execution.runWatched(patch);
    const { check } = run;
    if (check.timedOut) return timeout(check);
    const earlierFailures = failuresOf(check).map(({ name }) => name)
      .filter((name) => baseline.tests.get(name)?.outcome === "failed" && !targets.includes(name));
    return { earlierFailures, check, passed: check.passed, ...await this.#weigh(patch, run, targetRun) };
  }

  async #weigh(patch: Patch, run: WatchedRun, targetRun?: Check): Promise<DraftVerdict> {
    const [{ baseline }, { check }] = [this.suite, run];
    const { broken: suspects, revealed, lost } = compareChecks(baseline, check, patch);
    const targets = this.#open(this.targets.names);
    const loading = this.#failing().filter((name) => nowPasses(name, baseline, check, patch.added.length))
      .filter((name) => this.#unloaded.ranThrough(name, check));
    const isAside = (name: string): boolean => !targets.includes(name) && baseline.tests.get(name)?.whole === true;
    // A file that is no target may load at last, only to show failures of its own. That is neither a fix nor harm.
    const excused = loading.some(isAside) ? revealed.filter((name) => !check.tests.get(name)?.whole) : [];
    const passing = loading.filter((name) => excused.length === 0 || !isAside(name));
    const refusal = await this.#refusal(patch, check, suspects, revealed, passing);
    if (refusal) return refusal;
    const hadTests = baseline.passed > 0 || failuresOf(baseline).some((test) => test !== baseline.commandFailure);
    if (check.code === 0 && check.passed === 0 && (check.recognised || hadTests)) {
      return { status: "unverified", summary: "The test command succeeded without running a test." };
    }
    const { fixed, unproven, doubt, isSeenOnce } = await this.#confirmFixes(patch, passing, check, targetRun);
    const isOpen = (name: string): boolean => !fixed.includes(name) && !unproven.includes(name);
    const seen = { fixed, isSeenOnce, flaky: [...suspects, ...passing.filter(isOpen)] };
    const hidesTarget = targets.some((name) => baseline.tests.get(name)?.whole);
    const unfixed = [
      ...this.#open(targets).filter(isOpen),
      ...revealed.filter((name) => hidesTarget || !excused.includes(name)),
    ];
    if (unfixed.length > 0) {
      const isOwnWorthTrying = fixed.length === 0 && lost === 0 && this.targets.isGuessed && hasOwnProof(patch);
      // Where the user named the targets, fixing other tests is no progress.
      const wanted = fixed.filter((name) => this.targets.isGuessed || targets.includes(name));
      const gains = isOwnWorthTrying ? (await this.#own.prove(patch, check)).fixed : wanted;
      return { ...seen, fixed: gains, ...shortOfTargets(gains, unfixed, lost, baseline, check, patch) };
    }
    if (lost > 0) {
      const summary = `With the edit, ${plural(lost, "test")} that passed before did not run.`;
      return { ...seen, status: "unverified", summary };
    }
    if (doubt) return { ...seen, status: "unverified", summary: doubt };
    const standing = await this.#fixedByCodeAlone(patch, fixed);
    const propped = fixed.filter((name) => !standing.includes(name));
    if (propped.some((name) => targets.includes(name))) {
      return { ...seen, fixed: standing, ...proppedUp(propped, patch) };
    }
    const verdict = standing.length > 0 ? this.#solved(standing, check) : await this.#verdictWithoutFix(patch, run);
    return { ...seen, fixed: standing, ...verdict };
  }

  /** Set where tests that were fine fail: through the patch's code, or through its own tests. */
  async #refusal(
    patch: Patch,
    check: Check,
    suspects: Names,
    revealed: Names,
    fixed: Names,
  ): Promise<DraftVerdict | undefined> {
    const hasBoth = patch.tests.length > 0 && patch.code.length > 0;
    const own = hasBoth ? this.#own.ownAmong([...suspects, ...revealed], patch, check) : [];
    if (own.length > 0) return ownTestFails(own, check);
    const repeated = await this.#repeats.stayFailing({ purpose: "rerun", changes: patch.changes }, suspects, check);
    const failing = await this.#lessStale(repeated, check);
    if (failing.length === 0) return hasBoth ? await this.#ownAmongRevealed(patch, revealed, check) : undefined;
    const broken = hasBoth
      ? await this.#repeats.stayFailing({ purpose: "rerun", changes: patch.code }, failing, check)
      : failing;
    if (broken.length === 0) return ownTestFails(failing, check);
    const unfixed = this.#open(this.targets.names).filter((name) => !fixed.includes(name));
    const summary = `The edit breaks ${listed(broken)}.`;
    return { status: "failed", cause: "regression", summary, broken, fixed, stillFailing: unfixed };
  }

  /** Where names do not tell whose a new failure is, a run without the patch's tests does. */
  async #ownAmongRevealed({ code }: Patch, revealed: Names, check: Check): Promise<DraftVerdict | undefined> {
    if (revealed.length === 0) return undefined;
    const plain = await this.suite.runs.all({ purpose: "rerun", changes: code });
    const own = revealed.filter((name) => plain.tests.get(name)?.outcome !== "failed");
    return own.length > 0 ? ownTestFails(own, check) : undefined;
  }

  /** A remembered pass may be out of date, where something outside the repository has changed. */
  async #lessStale(names: Names, check: Check): Promise<Names> {
    const { cache, runs } = this.suite;
    if (!cache || names.length === 0) return names;
    const untouched = await (runs.named(names, check) ?? runs.all)({ purpose: "without_edit" });
    const stale = names.filter((name) => untouched.tests.get(name)?.outcome === "failed");
    if (stale.length === 0) return names;
    await cache.forget();
    // A failure of a whole file or command may hide what the edit did break.
    return names.filter((name) => !stale.includes(name) || untouched.tests.get(name)?.whole);
  }

  /** A fix counts once the test has passed twice with the edit and failed twice without. */
  async #confirmFixes(
    { changes }: Patch,
    passing: Names,
    check: Check,
    targetRun?: Check,
  ): Promise<Confirmation & { isSeenOnce?: boolean }> {
    const { baseline } = this.suite;
    if (passing.length === 0) return { fixed: [], unproven: [] };
    const selection = this.#repeats.selectionFor(passing, baseline, check);
    if (!selection) return { fixed: passing, unproven: [], isSeenOnce: true };
    const seenOnce = passing.filter((name) => !targetRun || !nowPasses(name, baseline, targetRun));
    const seenTwice = await this.#repeats.passAgain(selection, changes, seenOnce, baseline);
    const steady = passing.filter((name) => !seenOnce.includes(name) || seenTwice.includes(name));
    const untried = steady.filter((name) => !this.#failsSteadily.has(name));
    const { fixed, unproven, doubt } = await this.#repeats.failWithoutEdit(selection, [], untried, baseline, check);
    for (const name of untried) if (!unproven.includes(name)) this.#failsSteadily.set(name, fixed.includes(name));
    return { fixed: steady.filter((name) => this.#failsSteadily.get(name)), unproven, doubt };
  }

  /** New tests run in the process of the old ones, where they can replace the code that those test. */
  async #fixedByCodeAlone({ tests, code, editsTests }: Patch, fixed: Names): Promise<Names> {
    // An edited test may need the rest, and is flagged anyway.
    if (fixed.length === 0 || tests.length === 0 || editsTests) return fixed;
    const { baseline, runs } = this.suite;
    return await this.#repeats.passAgain(runs.named(fixed, baseline) ?? runs.all, code, fixed, baseline);
  }

  #solved(fixed: Names, { passed }: Check): DraftVerdict {
    const summary = fixed.length === 1 && isCommand(fixed[0], this.suite.baseline)
      ? "The test command fails without the edit and succeeds with it."
      : `The edit fixes ${listed(fixed)}, and no test that passed fails.`;
    return { status: "solved", summary, proof: "failing_test", passed };
  }

  async #verdictWithoutFix(patch: Patch, run: WatchedRun): Promise<DraftVerdict> {
    // Where the tests use none of the renamed code, they say nothing of the rename.
    if (patch.renaming?.isAll && run.lines?.reached.length) return onlyRenamed(patch.renaming);
    if (hasOwnProof(patch)) {
      const { fixed, doubt, ownTests, isSeenOnce } = await this.#own.prove(patch, run.check);
      if (doubt) return { status: "unverified", summary: doubt, fixed };
      if (fixed.length > 0) {
        const summary = `The edit fixes its own ${listed(fixed)}, and no test that passed fails.`;
        const unreached = run.lines?.unreached;
        return {
          status: "solved",
          summary,
          proof: "own_test",
          fixed,
          ownTests,
          isSeenOnce,
          ...unreached && { unreached },
        };
      }
    }
    return await this.#execution.verdictOn(patch, run);
  }

  #failing(): Names {
    return this.#open(failuresOf(this.suite.baseline).map(({ name }) => name));
  }

  /** Without those that have turned out to be flaky. */
  #open(names: Names): Names {
    return names.filter((name) => this.#failsSteadily.get(name) !== false);
  }
}

function hasOwnProof({ tests, code, added, editsTests, renaming, hasLostTests, isInert }: Patch): boolean {
  // A test that only follows a rename fails without it, which shows nothing.
  const onlyFollows = editsTests && renaming !== undefined && added.length === 0;
  return tests.length > 0 && code.length > 0 && !hasLostTests && !isInert && !onlyFollows;
}

function onlyRenamed({ names, remaining }: Renaming): DraftVerdict {
  const what = some(Array.from(names, ([from, to]) => `${from} to ${to}`));
  const rest = remaining.length > 0 ? ` The old name still stands in ${some(remaining)}.` : "";
  const summary = `The edit only renames ${what}, and no test that passed fails.${rest}`;
  return { status: "no_regression", summary, proof: "rename" };
}
