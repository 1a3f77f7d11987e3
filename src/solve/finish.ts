import { ANSWER_HINT } from "../context/recovery/escalation.ts";
import type { SandboxReport } from "../core/sandbox-report.ts";
import { plural } from "../core/text.ts";
import { listed } from "../validation/targets.ts";
import type { Baseline, Verdict } from "../validation/types.ts";
import { keepPatch } from "../workspace/patch.ts";
import { deliver, NOT_DELIVERED } from "./deliver.ts";
import type { Job } from "./job.ts";
import type { LoopEnd } from "./loop.ts";
import { adviceAfterFailure } from "./next-step.ts";
import { describeProof } from "./proof.ts";
import { flagsOf } from "./review.ts";
import type { PastAttempt, TestedEdit } from "./strategies/strategy.ts";
import type { SolveResult, TriedAttempt } from "./types.ts";

/** A job whose attempts are over, and whose workspace is closed. */
export type Work = Job & LoopEnd;

/** Applies or keeps the best patch, as its status allows, and says how the run ended. */
export async function finish(work: Work): Promise<SolveResult> {
  const { run, history: { attempts, worthKeeping }, baseline, prepared, halt, plan, strategies } = work;
  const declined = worthKeeping?.outcome === "declined" ? worthKeeping.tested : undefined;
  const best = declined ? undefined : work.history.best?.tested;
  const { status, summary } = conclude(work, best);
  const escalation = halt?.by === "question" ? halt.escalation : null;
  if (best) work.options.onPatch?.(best.edit.changes);
  // An agent that stops to ask has edits that no attempt holds.
  const kept = declined?.patch ?? (halt && strategies.draft);
  const delivery = best
    ? await deliver(work, best)
    : { ...NOT_DELIVERED, patch_path: kept ? await keepPatch(run, kept) : null };
  const sandbox = await work.validator.sandbox();
  const unfinished = !["solved", "no_regression", "unverified"].includes(status);
  return {
    task_id: run.taskId,
    status,
    attempts: attempts.length,
    mode: strategies.course === "agent" || strategies.steps > 0 ? "agent" : "pipeline",
    steps: strategies.steps,
    message: (work.history.best ?? attempts.at(-1))?.proposals.at(-1)?.message || null,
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
    sandbox,
    tried: attempts.map(describeAttempt),
    ...delivery,
    next_step: [delivery.next_step, (unfinished || escalation) && adviceFor(work, sandbox)].filter(Boolean).join(" ") ||
      null,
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

function adviceFor({ history: { attempts }, halt, options }: Work, { denials }: SandboxReport): string {
  if (!halt && denials.length > 0 && attempts.some(({ tested }) => tested)) {
    return `${denials[0]} ${adviceAfterFailure(attempts, options)}`;
  }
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
