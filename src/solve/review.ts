import type { PatchAnswer } from "../core/ask-user.ts";
import type { RunContext } from "../core/run-context.ts";
import type { EditChanges } from "../edits/types.ts";
import type { TestedEdit } from "./attempt.ts";
import { rescuePatch } from "./rescue.ts";
import type { SolveOptions } from "./types.ts";

/** Undefined where the front end wants no review, or the patch is not one that could be applied. */
export async function reviewPatch(
  run: RunContext,
  { askUser, dryRun, requireFix }: SolveOptions,
  { edit, patch, verdict }: TestedEdit,
): Promise<PatchAnswer | undefined> {
  const { status, summary, fixed, stillFailing, output } = verdict;
  const isBarred = dryRun || (requireFix && status === "no_regression");
  if (!askUser?.reviewPatch || isBarred || status === "failed" || status === "no_change") return undefined;
  const files = edit.changes.map(({ path }) => path);
  const review = { status, summary, patch, files, tests: { fixed, stillFailing }, output, flags: flagsOf(edit) };
  const answer = await askUser.reviewPatch(review).catch((error) => rescuePatch(run, patch, error));
  return answer.action === "reject" && !answer.remark.trim() ? { action: "save" } : answer;
}

/** What a reviewer should know of a patch. */
export function flagsOf({ editedTests, newTests, notes }: EditChanges): string[] {
  return [
    ...editedTests.map((path) => `Edits the tests or test configuration in ${path}.`),
    ...newTests.map((path) => `Adds tests in ${path}.`),
    ...notes,
  ];
}
