// How a solve ended, in words: the evidence, and what became of the patch.
import type { UndoResult } from "../app/use-cases/undo.ts";
import { count, oneLine, shortId, some } from "../core/format.ts";
import type { SolveStatus } from "../core/solve-events.ts";
import { plural } from "../core/text.ts";
import type { SolveResult } from "../solve/types.ts";
import { questionLines, spendingLine } from "./recovery-text.ts";
import { sandboxLines } from "./sandbox-text.ts";
import { bold, dim, green, red, type Text, yellow } from "./text.ts";

export const HEADLINES: Readonly<Record<SolveStatus, Text>> = {
  solved: green("Solved."),
  no_regression: green("No regression."),
  partial: yellow("Partly solved."),
  unverified: yellow("Unverified."),
  no_change: yellow("No change."),
  failed: red("Not solved."),
  needs_input: yellow("Needs your answer."),
};
const MAX_TEST_NAMES = 8;

/** `repo` is the --repo that the user gave, if any. */
export function evidenceLines(result: SolveResult, repo?: string): Text[] {
  const { tests, next_step } = result;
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
    ...result.proof && result.status !== "failed" ? [result.proof] : [],
    ...sandboxLines(result.sandbox).map(dim),
    ...questionLines(result.questions),
    fateOfPatch(result),
    ...next_step ? [[bold("Next: "), next_step]] : [],
    spendingLine(plural(result.attempts, "attempt"), result, repo),
  ];
}

function testLines(label: Text, names: readonly string[]): Text[] {
  const rest = names.length - MAX_TEST_NAMES;
  return [
    ...names.slice(0, MAX_TEST_NAMES).map((name) => ["  ", label, ` ${name}`]),
    ...rest > 0 ? [dim(`  and ${count(rest)} more`)] : [],
  ];
}

function fateOfPatch({ applied, files, commit, patch_path, status }: SolveResult): string {
  if (applied) return `Applied to ${some(files)}${commit ? `, in commit ${commit.slice(0, 8)}` : ""}.`;
  // Of a patch that is worth taking, the next step says where it is.
  const isUnnamed = patch_path && (status === "failed" || status === "needs_input");
  return `Your files are unchanged.${isUnnamed ? ` The patch is kept in ${patch_path}` : ""}`;
}

export function undoLine({ undone, files }: UndoResult): string {
  return undone ? `Undid run ${shortId(undone)}: restored ${some(files, 10)}.` : "There is nothing to undo.";
}
