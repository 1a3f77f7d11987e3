// Gets one attempt's edit from a strategy, meeting its requests for context on the way.
import { attemptAt, type Job, type PlanStep } from "./job.ts";
import type { Strategy } from "./strategies/strategy.ts";
import { type Proposed, proposeInSteps, wholePlan } from "./subtasks.ts";

export async function propose(job: Job, strategy: Strategy): Promise<Proposed> {
  if (!job.plan) return await proposeOnce(job, strategy);
  if (strategy.takesWholePlan) return await proposeOnce(job, strategy, wholePlan(job.plan.subtasks));
  return await proposeInSteps(job, job.plan.subtasks, async (step) => {
    // Each step has a context and files of its own, so it gets its own choice of strategy.
    const chosen = await job.strategies.choose(attemptAt(job, step), step.files);
    return await proposeOnce(job, chosen.strategy, step);
  });
}

/** A request for more context that can be met costs a refinement loop, not an attempt. */
async function proposeOnce(job: Job, strategy: Strategy, step?: PlanStep): Promise<Proposed> {
  const { history, baseline, refinements } = job;
  for (;;) {
    const proposal = await strategy.propose(attemptAt(job, step));
    const { outcome } = proposal;
    if (outcome.kind !== "insufficient_context") return { outcome, proposals: [proposal] };
    const unmet = await refinements.meet(outcome.request, history.attempts.at(-1)?.failure || baseline.failure);
    if (unmet) return { outcome: unmet, proposals: [] };
  }
}
