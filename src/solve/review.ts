import type { PatchAnswer } from "../core/ask-user.ts";
import { listed } from "../validation/targets.ts";
import { describeProof } from "./proof.ts";
import type { TestedEdit } from "./strategies/strategy.ts";
import type { SolveOptions } from "./types.ts";

/** Undefined where the front end wants no review, or the patch is not one that could be applied. */
export async function reviewPatch(
  { askUser, dryRun, requireFix }: SolveOptions,
  tested: TestedEdit | undefined,
): Promise<PatchAnswer | undefined> {
  if (!tested) return undefined;
  const { edit, patch, verdict } = tested;
  const { status, summary, fixed, stillFailing, output } = verdict;
  const isBarred = dryRun || (requireFix && status === "no_regression");
  if (!askUser?.reviewPatch || isBarred || status === "failed" || status === "no_change") return undefined;
  const files = edit.changes.map(({ path }) => path);
  const review = { status, summary, patch, files, tests: { fixed, stillFailing }, output, flags: flagsOf(tested) };
  const answer = await askUser.reviewPatch({ ...review, proof: describeProof(tested) });
  return answer.action === "reject" && !answer.remark.trim() ? { action: "save" } : answer;
}

/** What a reviewer should know of a patch. */
export function flagsOf({ edit: { editedTests, newTests, notes }, verdict }: TestedEdit): string[] {
  const { proof, dropped, tailoring } = verdict;
  return [
    ...tailoring,
    ...proof === "own_test" ? ["Proven by the model's own test."] : [],
    ...dropped.length > 0 ? [`Dropped the model's own ${listed(dropped)}, which failed with the patch.`] : [],
    ...editedTests.map((path) => `Edits the tests or test configuration in ${path}.`),
    ...newTests.map((path) => `Adds tests in ${path}.`),
    ...notes,
  ];
}
