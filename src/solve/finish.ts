import { ANSWER_HINT } from "../context/recovery/escalation.ts";
import { shorten } from "../core/prompt-text.ts";
import { plural } from "../core/text.ts";
import { listed } from "../validation/targets.ts";
import type { Baseline, Verdict } from "../validation/types.ts";
import { applyToCheckout } from "../workspace/apply.ts";
import { commitChanges } from "../workspace/commit.ts";
import { keepPatch } from "../workspace/patch.ts";
import type { Job } from "./job.ts";
import type { LoopEnd } from "./loop.ts";
import { adviceAfterFailure } from "./next-step.ts";
import { describeProof } from "./proof.ts";
import { rescuePatch } from "./rescue.ts";
import { flagsOf } from "./review.ts";
import type { PastAttempt, TestedEdit } from "./strategies/strategy.ts";
import type { SolveResult, TriedAttempt } from "./types.ts";

/** A job whose attempts are over, and whose workspace is closed. */
export type Work = Omit<Job, "workspace" | "validator"> & LoopEnd;

type Delivery = Pick<SolveResult, "applied" | "patch_path" | "commit" | "next_step">;

const NOT_DELIVERED: Delivery = { applied: false, patch_path: null, commit: null, next_step: null };
const MAX_SUBJECT_LENGTH = 72;

/** Applies or keeps the best patch, as its status allows, and says how the run ended. */
export async function finish(work: Work): Promise<SolveResult> {
  const { run, history: { attempts, worthKeeping }, baseline, prepared, halt, plan } = work;
  const declined = worthKeeping?.outcome === "declined" ? worthKeeping.tested : undefined;
  const best = declined ? undefined : work.history.best?.tested;
  const { status, summary } = conclude(work, best);
  const escalation = halt?.by === "question" ? halt.escalation : null;
  const delivery = best
    ? await deliver(work, best)
    : { ...NOT_DELIVERED, patch_path: declined ? await keepPatch(run, declined.patch) : null };
  const unfinished = !["solved", "no_regression", "unverified"].includes(status);
  return {
    task_id: run.taskId,
    status,
    attempts: attempts.length,
    files: best?.edit.changes.map(({ path }) => path) ?? [],
    patch: best?.patch ?? "",
    tokens: prepared.calls.usage,
    questions: escalation?.questions ?? [],
    escalation,
    plan,
    summary,
    proof: best ? describeProof(best) : null,
    flags: best ? [...flagsOf(best), ...work.history.choice ? [work.history.choice] : []] : [],
    tests: testsOf(baseline, best?.verdict),
    tried: attempts.map(describeAttempt),
    ...delivery,
    next_step: [delivery.next_step, (unfinished || escalation) && adviceFor(work)].filter(Boolean).join(" ") || null,
  };
}

function testsOf({ failing, targets }: Baseline, verdict: Verdict | undefined): SolveResult["tests"] {
  const { fixed = [], flaky = [], stillFailing = targets } = verdict ?? {};
  const told = new Set([...targets, ...fixed, ...flaky]);
  return { fixed, still_failing: stillFailing, already_failing: failing.filter((name) => !told.has(name)) };
}

function conclude({ history, halt }: Work, best: TestedEdit | undefined): Pick<SolveResult, "status" | "summary"> {
  if (halt && (!best || best.verdict.status === "failed")) {
    if (halt.by === "question") return { status: "needs_input", summary: halt.escalation.message };
    if (halt.by === "user") return { status: "failed", summary: "You stopped the run." };
    return { status: "failed", summary: "The quorum passed no plan, so nothing was edited." };
  }
  if (best) return { status: best.verdict.status, summary: summaryOf(best) };
  if (history.worthKeeping) return { status: "failed", summary: "No better patch came after the one you turned down." };
  const status = history.attempts.every(({ outcome }) => outcome === "no_change") ? "no_change" : "failed";
  return { status, summary: `No edit to test came of ${plural(history.attempts.length, "attempt")}.` };
}

function summaryOf({ edit: { editedTests }, verdict: { summary, earlierFailures } }: TestedEdit): string {
  return [
    summary,
    earlierFailures.length > 0 && `Failing before the edit too: ${listed(earlierFailures)}.`,
    editedTests.length > 0 && `The patch edits tests: ${editedTests.join(", ")}.`,
  ].filter(Boolean).join(" ");
}

function adviceFor({ history: { attempts }, halt, options }: Work): string {
  if (!halt) return adviceAfterFailure(attempts, options);
  if (halt.by === "quorum") return "Say more in the task, try other voters with --quorum-model, or leave out --quorum.";
  const outOfLoops = halt.by === "question" && halt.escalation.cause === "retries_used_up" && attempts.length > 0;
  return outOfLoops ? `${ANSWER_HINT} Or raise --max-refinement-loops.` : ANSWER_HINT;
}

function describeAttempt({ number, format, outcome, detail, proposals, tested }: PastAttempt): TriedAttempt {
  const named = proposals.flatMap(({ changed = [] }) => changed);
  const changed = named.length > 0 ? named : tested?.edit.changes.map(({ path }) => path) ?? [];
  return { attempt: number, format, changed, outcome, detail };
}

async function deliver(work: Work, tested: TestedEdit): Promise<Delivery> {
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
