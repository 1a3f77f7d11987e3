import type { AttemptOutcome } from "../../core/solve-events.ts";
import type { PastAttempt } from "./strategy.ts";

const WORTH: Readonly<Partial<Record<AttemptOutcome, number>>> = {
  solved: 4,
  no_regression: 3,
  partial: 2,
  unverified: 1,
  failed: 0,
};

/** The attempt with the best verdict, and of those the first that fixes most. */
export function bestAttempt(history: readonly PastAttempt[]): PastAttempt | undefined {
  const fixed = ({ tested }: PastAttempt): number => tested?.verdict.fixed.length ?? 0;
  return history
    .filter(({ outcome }) => outcome in WORTH)
    .toSorted((a, b) => WORTH[b.outcome]! - WORTH[a.outcome]! || fixed(b) - fixed(a))[0];
}
