// What a run with an edit shows, beside the first run.
import { type Check, type CheckedTest, failuresOf, isCommand } from "./checks.ts";
import type { Patch } from "./patch.ts";
import { takesOutTest } from "./patch-text.ts";

export interface Comparison {
  readonly broken: string[];
  /** Failures that the first run never reached: new tests, and those behind an import error. */
  readonly revealed: string[];
  /** How many tests passed before and now are skipped, or absent with none in their place. */
  readonly lost: number;
}

/** Under a limit closer than this to the time that the tests need, a slow run looks like a hang. */
const HANG_MARGIN = 2;

export function compareChecks(before: Check, after: Check, patch: Patch): Comparison {
  const lost = countLost(before, after, patch);
  const [broken, revealed]: string[][] = [[], []];
  for (const { name, whole } of newFailures(before, after)) {
    const earlier = before.tests.get(name)?.outcome;
    const usedToPass = earlier === "passed" || before.code === 0 && (whole || !before.recognised) ||
      (whole ? lost > 0 : earlier === undefined && hasUnnamedPasses(before));
    (usedToPass ? broken : revealed).push(name);
  }
  return { broken, revealed, lost };
}

/** Whether a test that failed in `before` passes in `after`, which holds `added` more tests. */
export function nowPasses(name: string, before: Check, after: Check, added: number = 0): boolean {
  const outcome = after.tests.get(name)?.outcome;
  if (outcome) return outcome === "passed";
  if (after.commandFailure) return false;
  const skipsMore = after.skipped > before.skipped && after.isPartial === before.isPartial;
  if (isCommand(name, before)) return after.code === 0 && (!after.recognised || after.passed > 0);
  if (before.tests.get(name)?.whole) {
    if (after.isPartial && !before.isPartial) return after.passed > 0;
    return after.passed > before.passed || (after.passed > 0 && after.passed === before.passed && !skipsMore);
  }
  const { vanished, gained } = countVanished(before, after, added);
  return vanished > 0 && gained >= vanished;
}

/** A quiet runner names only failures, so its counts have to show that those which have vanished still ran. */
export function countVanished(before: Check, after: Check, added: number): { vanished: number; gained: number } {
  if (before.namesAll || !hasUnnamedPasses(after)) return { vanished: 0, gained: 0 };
  const vanished = failuresOf(before).filter(({ name, whole }) => !whole && !after.tests.has(name)).length;
  const fallen = newFailures(before, after).filter(({ whole }) => !whole).length;
  return { vanished, gained: after.passed + fallen - before.passed - added };
}

/** Whether `again` repeats a failure in `seen`. `passing` is a complete run, which tells a hang from a slow run. */
export function failsAgain(name: string, seen: Check, again: Check, passing: Check): boolean {
  const result = again.tests.get(name);
  if (result?.outcome !== "failed") return false;
  // Whatever stops a run fails the command or a file as a whole, so both runs have to end in the same way.
  if (!result.whole) return true;
  if (!seen.timedOut && !again.timedOut) return result !== again.commandFailure || seen.code === again.code;
  return seen.timedOut && again.timedOut && again.limitMs >= HANG_MARGIN * passing.durationMs;
}

export function newFailures(before: Check, after: Check): CheckedTest[] {
  return failuresOf(after).filter(({ name }) => before.tests.get(name)?.outcome !== "failed");
}

export function hasUnnamedPasses(check: Check): boolean {
  return check.passed > passingNames(check).length;
}

function countLost(before: Check, after: Check, patch: Patch): number {
  if (hasUnnamedPasses(before) || (hasUnnamedPasses(after) && !before.namesAll)) {
    return Math.max(0, before.passed - after.passed - newFailures(before, after).filter(({ whole }) => !whole).length);
  }
  const skipped = passingNames(before).filter((name) => after.tests.get(name)?.outcome === "skipped");
  const absent = passingNames(before).filter((name) => !after.tests.has(name));
  // A name that holds a value, such as a parameter, may change while the test stays.
  const fresh = passingNames(after).filter((name) => !before.tests.has(name) && !after.tests.get(name)?.whole);
  const withoutRow = (name: string): string => name.replace(/\[.*\]$/, "");
  const shifted = new Set(absent.map(withoutRow));
  const renamed = fresh.filter((name) => patch.tests.length === 0 || shifted.has(withoutRow(name))).length;
  const takenOut = absent.filter((name) => takesOutTest(patch, before.tests.get(name)?.reportedName ?? name));
  const replaced = Math.min(takenOut.length, fresh.length - renamed);
  return skipped.length + Math.max(0, absent.length - renamed - replaced);
}

function passingNames(check: Check): string[] {
  return [...check.tests.values()].filter(({ outcome }) => outcome === "passed").map(({ name }) => name);
}
