// The attempts that say nothing against the edit that they made.
import type { PastAttempt } from "./strategy.ts";

/** It is kept as a candidate, and the next attempt is only another sample. */
export function isGood({ outcome, tested, failure }: PastAttempt): boolean {
  const isOnlyUnproven = outcome === "unverified" && tested?.verdict.failures.length === 0 &&
    tested.verdict.stillFailing.length === 0;
  return failure === "" || isOnlyUnproven;
}

/** The test is as likely to be wrong as the fix. */
export function failedOwnTest({ tested }: PastAttempt): boolean {
  return tested?.verdict.cause === "own_test";
}
