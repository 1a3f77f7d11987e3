// The verdicts on an edit that leaves targets failing.
import type { Check } from "./checks.ts";
import { countVanished } from "./compare.ts";
import type { DraftVerdict, Patch } from "./patch.ts";
import { listed } from "./targets.ts";
import type { Names } from "./types.ts";

export function shortOfTargets(
  fixed: Names,
  unfixed: Names,
  lost: number,
  baseline: Check,
  check: Check,
  patch: Patch,
): DraftVerdict {
  const { vanished, gained } = countVanished(baseline, check, patch.added.length);
  if (lost === 0 && fixed.length === 0 && gained > 0 && gained < vanished) {
    const summary = `By the runner's counts, only ${gained} of ${listed(unfixed)} now passes; the rest did not run.`;
    return { status: "partial", summary, stillFailing: unfixed };
  }
  // A file that now loads, only to fail, is no target fixed.
  const isProgress = fixed.some((name) => !baseline.tests.get(name)?.whole) ||
    (fixed.length > 0 && check.passed > baseline.passed);
  if (!isProgress || lost > 0) return { ...stillFailing(unfixed), fixed: [] };
  const skipped = unfixed.filter((name) => check.tests.get(name)?.outcome !== "failed");
  const note = skipped.length > 0 ? ` With it, ${listed(skipped)} did not run.` : "";
  const summary = `The edit fixes ${listed(fixed)}, but not ${listed(unfixed)}.${note}`;
  return { status: "partial", summary, stillFailing: unfixed };
}

export function stillFailing(names: Names): DraftVerdict {
  return { status: "failed", cause: "still_failing", summary: `Still failing: ${listed(names)}.`, stillFailing: names };
}

export function timeout(check: Check): DraftVerdict {
  const summary = "With the edit, the tests did not finish in time: it may loop forever.";
  const names = check.commandFailure ? [check.commandFailure.name] : [];
  return { status: "failed", cause: "timeout", summary, stillFailing: names, check };
}

export function proppedUp(propped: Names, { tests }: Patch): DraftVerdict {
  const files = listed(tests.map(({ path }) => path));
  const added = tests.some(({ before }) => before) ? `what it adds to ${files}` : `the new ${files}`;
  return { status: "unverified", summary: `Without ${added}, the edit does not fix ${listed(propped)}.` };
}
