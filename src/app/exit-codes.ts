// Whether a result counts as done. The raw log keeps the same number that a script sees.
import type { AskResult } from "../answer/types.ts";
import { ExitCode } from "../core/errors.ts";
import type { PlanResult } from "../planning/types.ts";
import type { SolveResult } from "../solve/types.ts";
import type { SolveRequest } from "./requests.ts";

export function askExitCode({ status }: AskResult): ExitCode {
  return status === "answered" ? ExitCode.done : status === "needs_input" ? ExitCode.needsInput : ExitCode.notSolved;
}

export function planExitCode({ status }: PlanResult): ExitCode {
  return status === "rejected" ? ExitCode.notSolved : status === "needs_input" ? ExitCode.needsInput : ExitCode.done;
}

/** A script that sees 0 goes on with the changed files, so a good patch that could not be applied is no success. */
export function solveExitCode(
  { status, applied, commit, escalation }: SolveResult,
  asked: Partial<SolveRequest>,
): ExitCode {
  if (escalation) return ExitCode.needsInput;
  if (applied && asked.commit && !commit) return ExitCode.environment;
  const accepted = status === "solved" || (status === "no_regression" && !asked.require_fix) ||
    (status === "unverified" && asked.no_test);
  return accepted && (applied || asked.dry_run) ? ExitCode.done : ExitCode.notSolved;
}
