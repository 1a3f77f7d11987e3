// How a solve ended, as an exit code and in words: the diff, the evidence, and what became of the patch.
import { ExitCode } from "../core/errors.ts";
import { count, oneLine, shortId, some } from "../core/format.ts";
import type { SolveStatus } from "../core/solve-events.ts";
import { plural } from "../core/text.ts";
import { diffLines } from "../present/diff.ts";
import { questionLines } from "../present/recovery-text.ts";
import { bold, dim, green, red, type Text, yellow } from "../present/text.ts";
import type { SolveResult } from "../solve/types.ts";
import type { Invocation, Outcome } from "./command.ts";

const HEADLINES: Readonly<Record<SolveStatus, Text>> = {
  solved: green("Solved."),
  no_regression: green("No regression."),
  partial: yellow("Partly solved."),
  unverified: yellow("Unverified."),
  no_change: yellow("No change."),
  failed: red("Not solved."),
  needs_input: yellow("Needs your answer."),
};
const MAX_TEST_NAMES = 8;

interface Asked {
  readonly repo?: string;
  readonly no_test?: boolean;
  readonly require_fix?: boolean;
  readonly dry_run?: boolean;
  readonly commit?: boolean;
}

export function solveOutcome({ screen, reporter }: Invocation, result: SolveResult, asked: Asked): Outcome {
  const outcome = { json: result, logged: { ...result }, exitCode: exitCodeOf(result, asked) };
  if (asked.dry_run && !screen.out.isTerminal) {
    // The patch alone goes down the pipe, ready for `git apply`.
    reporter.note(...evidenceLines(result, asked));
    return { ...outcome, text: { exactly: result.patch } };
  }
  return {
    ...outcome,
    text: [...result.patch ? ["", ...diffLines(result.patch)] : [], "", ...evidenceLines(result, asked)],
  };
}

/** A script that sees 0 goes on with the changed files, so a good patch that could not be applied is no success. */
function exitCodeOf({ status, applied, commit, escalation }: SolveResult, asked: Asked): ExitCode {
  if (escalation) return ExitCode.needsInput;
  if (applied && asked.commit && !commit) return ExitCode.environment;
  const accepted = status === "solved" || (status === "no_regression" && !asked.require_fix) ||
    (status === "unverified" && asked.no_test);
  return accepted && (applied || asked.dry_run) ? ExitCode.done : ExitCode.notSolved;
}

function evidenceLines(result: SolveResult, asked: Asked): Text[] {
  const { tests, tokens, next_step } = result;
  const tried = ["solved", "no_regression", "unverified"].includes(result.status) ? [] : result.tried;
  return [
    [bold(HEADLINES[result.status]), ` ${result.summary}`],
    ...testLines(green("now passes "), tests.fixed),
    ...testLines(red("still fails"), tests.still_failing),
    ...tried.map(({ attempt, changed, outcome, detail }) =>
      `  attempt ${attempt}${changed.length > 0 ? ` (${some(changed)})` : ""}, ${outcome.replace("_", " ")}: ${
        oneLine(detail, 200)
      }`
    ),
    ...result.flags.map((flag) => ["  ", yellow("note"), ` ${flag}`]),
    ...questionLines(result.questions),
    fateOfPatch(result),
    ...next_step ? [[bold("Next: "), next_step]] : [],
    dim(
      `${plural(result.attempts, "attempt")}, ${count(tokens.prompt)} tokens in, ${count(tokens.completion)} out. ` +
        `Details: cra show ${shortId(result.task_id)}${asked.repo ? ` --repo ${asked.repo}` : ""}`,
    ),
  ];
}

function testLines(label: Text, names: readonly string[]): Text[] {
  const rest = names.length - MAX_TEST_NAMES;
  return [
    ...names.slice(0, MAX_TEST_NAMES).map((name) => ["  ", label, ` ${name}`]),
    ...rest > 0 ? [dim(`  and ${count(rest)} more`)] : [],
  ];
}

function fateOfPatch({ applied, files, commit, patch_path, next_step }: SolveResult): string {
  if (applied) return `Applied to ${some(files)}${commit ? `, in commit ${commit.slice(0, 8)}` : ""}.`;
  return `Your files are unchanged.${
    patch_path && !next_step?.includes(patch_path) ? ` The patch is kept in ${patch_path}` : ""
  }`;
}
