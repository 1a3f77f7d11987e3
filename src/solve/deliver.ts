// Applies and commits the best patch, or keeps it and says why.
import { shorten } from "../core/prompt-text.ts";
import { applyToCheckout } from "../workspace/apply.ts";
import { commitChanges } from "../workspace/commit.ts";
import { keepPatch } from "../workspace/patch.ts";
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
  const result = await applyToCheckout(run, changes).catch((error) => rescuePatch(run, patch, error));
  if (result.kind === "conflict") {
    const paths = result.paths.join(", ");
    return await keep((path) => `${paths} changed during the run, so nothing was written. Merge ${path} by hand.`);
  }
  const applied = { ...NOT_DELIVERED, applied: true };
  if (!options.commit) return applied;
  const subject = shorten(options.task.trim().split("\n")[0], MAX_SUBJECT_LENGTH);
  const commit = await commitChanges(run, changes, subject);
  if (commit.kind === "committed") return { ...applied, commit: commit.commit };
  run.emit({ type: "warning", message: `The commit was refused: ${commit.reason}` });
  return { ...await keep(() => "The files are patched but not committed: commit them."), applied: true };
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
