import { solveExitCode } from "../app/exit-codes.ts";
import type { SolveRequest } from "../app/requests.ts";
import { diffLines } from "../present/diff.ts";
import { evidenceLines } from "../present/solve-text.ts";
import type { SolveResult } from "../solve/types.ts";
import type { Invocation, Outcome } from "./command.ts";

export function solveOutcome(
  { stdio, reporter }: Invocation,
  result: SolveResult,
  asked: Partial<SolveRequest> & { readonly repo?: string },
): Outcome {
  const outcome = { json: result, exitCode: solveExitCode(result, asked) };
  const evidence = evidenceLines(result, asked.repo);
  if (asked.dry_run && !stdio.out.isTerminal) {
    // The patch alone goes down the pipe, ready for `git apply`.
    reporter.note(...evidence);
    return { ...outcome, text: { exactly: result.patch } };
  }
  return { ...outcome, text: [...result.patch ? ["", ...diffLines(result.patch)] : [], "", ...evidence] };
}
