// The attempts that say nothing against the edit that they made.
import type { PastAttempt } from "./strategy.ts";

/** It is kept as a candidate, and the next attempt is only another sample. */
export function isGood({ tested, failure }: PastAttempt): boolean {
  return tested !== undefined && failure === "";
}

/** The test is as likely to be wrong as the fix. */
export function failedOwnTest({ tested }: PastAttempt): boolean {
  const cause: string | undefined = tested?.verdict.cause;
  return cause === "own_test";
}
