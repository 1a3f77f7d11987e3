// Applies and commits the best patch, or keeps it and says why.
import { shorten } from "../core/prompt-text.ts";
import { describeMove } from "../git/position.ts";
import { applyToCheckout } from "../workspace/apply.ts";
import { commitChanges } from "../workspace/commit.ts";
import { keepPatch } from "../workspace/patch.ts";
import type { ApplyResult } from "../workspace/types.ts";
import type { Job } from "./job.ts";
import type { LoopEnd } from "./loop.ts";
import { rescuePatch } from "./rescue.ts";
import type { TestedEdit } from "./strategies/strategy.ts";
import type { SolveResult } from "./types.ts";

/** Its workspace is closed. */
type Work = Pick<Job, "run" | "options" | "workspace"> & LoopEnd;

type Delivery = Pick<SolveResult, "applied" | "patch_path" | "commit" | "next_step">;

export const NOT_DELIVERED: Delivery = { applied: false, patch_path: null, commit: null, next_step: null };
const MAX_SUBJECT_LENGTH = 72;

export async function deliver(work: Work, tested: TestedEdit): Promise<Delivery> {
  const { run, options } = work;
  const { edit: { changes }, patch, verdict } = tested;
  const keep = async (advice: (path: string) => string | null): Promise<Delivery> => {
    const path = await keepPatch(run, patch);
    return { ...NOT_DELIVERED, patch_path: path, next_step: advice(path) };
  };

  if (verdict.status === "failed") return await keep(() => null);
  if (!await mayApply(work, tested)) {
    return await keep((path) => `To take the patch, review it and run \`git apply\` on ${path}.`);
  }
  const { position } = work.workspace;
  const result = await applyToCheckout(run, changes, position).catch((error) => rescuePatch(run, patch, error));
  if (result.kind !== "applied") return await keep((path) => whyNotApplied(result, path));
  const applied = { ...NOT_DELIVERED, applied: true };
  if (!options.commit) return applied;
  const subject = shorten((run.gate?.clean(options.task) ?? options.task).trim().split("\n")[0], MAX_SUBJECT_LENGTH);
  const commit = await commitChanges(run, changes, subject, position);
  if (commit.kind === "committed") return { ...applied, commit: commit.commit };
  run.emit({ type: "warning", message: `The commit was refused: ${commit.reason}` });
  return { ...await keep(() => "The files are patched but not committed: commit them."), applied: true };
}

function whyNotApplied(result: Exclude<ApplyResult, { kind: "applied" }>, patchPath: string): string {
  if (result.kind === "moved") {
    return `Since the run began, ${describeMove(result.move)}, so nothing was written or committed. ` +
      `To take the patch, run \`git apply\` on ${patchPath} where it belongs.`;
  }
  const paths = result.paths.join(", ");
  return result.kind === "conflict"
    ? `${paths} changed during the run, so nothing was written. Merge ${patchPath} by hand.`
    : `The patch would replace ${paths}, which git tracks but is not checked out, so nothing was written. ` +
      `Check it out and run the command again, or merge ${patchPath} by hand.`;
}

async function mayApply({ run, options, decision }: Work, { verdict, patch }: TestedEdit): Promise<boolean> {
  const { status, summary } = verdict;
  if (options.dryRun) return false;
  if (decision) return decision === "apply";
  if (status === "no_regression") return !options.requireFix;
  if (status !== "partial" && status !== "unverified") return status === "solved";
  if (options.testCommand === undefined) return true;
  // Kept before the question, so that an interrupt at it loses nothing.
  await keepPatch(run, patch);
  const message = `${summary} Apply the patch anyway?`;
  return await options.askUser?.applyPatch?.({ status, message, patch }) ?? false;
}
