// The attempt loop: propose, prove, learn from the failure, and keep the best. It knows no strategy and no runner.
import { GenerationError, throwIfInterrupted } from "../core/errors.ts";
import { compareCandidates } from "./candidates.ts";
import { attemptAt, type Job } from "./job.ts";
import { propose } from "./propose.ts";
import { type Ending, prove } from "./prove.ts";
import type { Halt } from "./refinement.ts";
import { reviewPatch } from "./review.ts";
import type { PastAttempt } from "./strategies/strategy.ts";

export interface LoopEnd {
  readonly halt?: Halt;
  /** What the user chose for the best patch, if they reviewed it. */
  readonly decision?: "apply" | "save";
}

const CANCELLED: Ending = {
  outcome: "cancelled",
  detail: "You cancelled it.",
  failure: "Try another way.",
  proposals: [],
};

export async function runAttempts(job: Job): Promise<LoopEnd> {
  const { run, options, history, strategies, refinements, prepared } = job;
  for (;;) {
    throwIfInterrupted(run.signal);
    for (const text of options.steps?.takeCorrections() ?? []) {
      await prepared.context.addAnswer(text);
      run.emit({ type: "agent.steered", text });
    }
    const { format, strategy } = await strategies.choose(attemptAt(job));
    const number = history.start(format);
    const { halt, ...ending } = await unlessCancelled(job, async () => prove(job, await propose(job, strategy)))
      .catch((error) => givenUp(job, error));
    history.record({ number, format, ...ending });
    const { isLast, stop } = ending.proposals.at(-1) ?? {};

    if (!halt && !isLast && history.left > 0 && !isGoodEnough(job, withoutUnheard(history.round))) {
      if (ending.tested) await refinements.followFailure(ending.tested, attemptAt(job), ending.failure);
      continue;
    }
    if (!halt && stop !== "user" && history.nextCandidate()) continue;
    await compareCandidates(job);
    const answer = await reviewPatch(options, history.best?.tested);
    if (answer?.action !== "reject") return { halt, decision: answer?.action };
    history.declineBest();
    await prepared.context.addAnswer(answer.remark);
  }
}

/** An attempt that was only to add a test to a patch that will do must not cost that patch. */
function givenUp(job: Job, error: unknown): Ending {
  const { round } = job.history;
  const mayDo = round.at(-1)?.proposals.at(-1)?.persists && isGoodEnough(job, round);
  if (!(error instanceof GenerationError) || !mayDo) throw error;
  job.run.emit({ type: "warning", message: `${error.message} The patch stays as it was.` });
  return { outcome: "no_change", detail: "The model's server failed.", failure: "", proposals: [] };
}

function withoutUnheard(round: readonly PastAttempt[]): readonly PastAttempt[] {
  return round.findIndex(isWorthHearingOf) === round.length - 1 ? round.slice(0, -1) : round;
}

function isGoodEnough({ baseline, history }: Job, attempts: readonly PastAttempt[]): boolean {
  return attempts.map(({ number }) => history.sameAs(number)[0]).some(({ outcome, tested }) =>
    !tested?.verdict.tailoring.length && (outcome === "solved" || outcome === "no_regression" ||
      // Without a target, another attempt has nothing to do better than an unverified one.
      (outcome === "unverified" && baseline.targets.length === 0))
  );
}

/** The model hears once of a test of its own that fails, or of a missing test that it can still add. */
function isWorthHearingOf({ outcome, tested, proposals }: PastAttempt): boolean {
  const lacksTest = outcome === "unverified" && Boolean(tested?.verdict.unreached.length);
  return tested?.verdict.cause === "own_test" || (lacksTest && proposals.some(({ persists }) => persists));
}

async function unlessCancelled(
  { options: { steps }, workspace }: Job,
  attempt: () => Promise<Ending>,
): Promise<Ending> {
  const ending = await (steps ? steps.run(attempt) : attempt());
  if (!ending) await workspace.reset();
  return ending ?? CANCELLED;
}
