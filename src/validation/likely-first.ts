// Runs the tests that are likeliest to refuse an edit before the whole suite, so that a bad edit costs seconds.
import type { Check } from "./checks.ts";
import { newFailures } from "./compare.ts";
import type { OwnTestEvidence } from "./own-tests.ts";
import type { DraftVerdict, Patch } from "./patch.ts";
import type { Suite } from "./suite.ts";
import { listed } from "./targets.ts";
import type { TestGuide } from "./types.ts";

/** A quicker suite is as soon run whole. */
const SLOW_SUITE_MS = 10_000;
const MAX_LIKELY_FILES = 3;

/** Undefined where they find nothing, or are not worth a run of their own. */
export async function verdictOfLikelyTests(
  { runs, baseline }: Suite,
  patch: Patch,
  own: OwnTestEvidence,
  guide: TestGuide | undefined,
): Promise<DraftVerdict | undefined> {
  if (baseline.durationMs < SLOW_SUITE_MS || patch.code.length === 0) return undefined;
  const likely = await guide?.testsOf(patch.code.map(({ path }) => path)) ?? [];
  const selection = runs.inFiles([...own.filesOf(patch), ...likely.slice(0, MAX_LIKELY_FILES)]);
  const check = await selection?.({ purpose: "likely", changes: patch.changes });
  if (!selection || !check || check.commandFailure) return undefined;
  const failing = newFailures(baseline, check).map(({ name }) => name);
  const dropped = own.ownAmong(failing, patch, check);
  const suspects = failing.filter((name) => baseline.tests.get(name)?.outcome === "passed");
  if (suspects.length === 0) return dropped.length > 0 ? ownTestFails(dropped, check) : undefined;
  // A test that needs the others fails here with any code, and a flaky one does not fail twice.
  const untouched = await selection({ purpose: "without_edit" });
  const again = await selection({ purpose: "rerun", changes: patch.editsTests ? patch.changes : patch.code });
  const broken = suspects.filter((name) =>
    untouched.tests.get(name)?.outcome === "passed" && again.tests.get(name)?.outcome === "failed"
  );
  if (broken.length === 0 || patch.editsTests) return undefined;
  return { status: "failed", cause: "regression", summary: `The edit breaks ${listed(broken)}.`, broken, check };
}

export function ownTestFails(dropped: readonly string[], check: Check): DraftVerdict {
  const summary = `The new ${dropped.length === 1 ? "test" : "tests"} ${listed(dropped)} fail${
    dropped.length === 1 ? "s" : ""
  } with the edit.`;
  return { status: "failed", cause: "own_test", summary, dropped, check };
}
