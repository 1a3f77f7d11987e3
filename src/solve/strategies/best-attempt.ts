import type { AttemptOutcome } from "../../core/solve-events.ts";
import type { PastAttempt } from "./strategy.ts";

const BEST_FIRST: readonly AttemptOutcome[] = ["solved", "no_regression", "partial", "unverified", "failed"];

/** The attempt with the best verdict, and of those the first that fixes most. */
export function bestAttempt(history: readonly PastAttempt[]): PastAttempt | undefined {
  const fixed = ({ tested }: PastAttempt): number => tested?.verdict.fixed.length ?? 0;
  const best = BEST_FIRST.find((wanted) => history.some(({ outcome }) => outcome === wanted));
  return history.filter(({ outcome }) => outcome === best).sort((a, b) => fixed(b) - fixed(a))[0];
}
