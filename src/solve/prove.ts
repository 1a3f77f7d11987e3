import { paragraphs, shorten } from "../core/prompt-text.ts";
import type { EditChanges } from "../edits/types.ts";
import { listed } from "../validation/targets.ts";
import type { Verdict } from "../validation/types.ts";
import { formatPatch } from "../workspace/patch.ts";
import type { Job } from "./job.ts";
import type { Halt, Unmet } from "./refinement.ts";
import type { PastAttempt } from "./strategies/strategy.ts";
import type { Proposed } from "./subtasks.ts";

export type Ending = Omit<PastAttempt, "number" | "format"> & { readonly halt?: Halt };
type Finding = Omit<Ending, "proposals">;

const MAX_DETAIL_LENGTH = 200;

/** What came of an attempt. Only an edit that applies and is new reaches the tests. */
export async function prove(job: Job, { outcome, proposals }: Proposed): Promise<Ending> {
  return { proposals, ...outcome.kind === "changes" ? await test(job, outcome) : withoutEdit(outcome) };
}

function withoutEdit(outcome: Exclude<Proposed["outcome"], EditChanges>): Finding {
  switch (outcome.kind) {
    case "unmet":
      return {
        outcome: "insufficient_context",
        detail: describeUnmet(outcome).trim().split("\n")[0],
        failure: "You asked for more context, and there is no more. Make the change with what is shown.",
        halt: outcome.halt,
      };
    case "cut_off":
      return {
        outcome: "cut_off",
        detail: "The reply was cut off before its end, so none of it was used.",
        failure: "Your last reply was cut off before its end. Write less, and explain nothing.",
      };
    case "no_change":
      return {
        outcome: "no_change",
        detail: "The reply leaves the code as it was.",
        failure: "Your last reply left the code as it was. The code must change.",
      };
    default:
      return {
        outcome: outcome.kind,
        detail: headline(outcome.feedback),
        failure: `Your last reply could not be used. ${outcome.feedback}`,
      };
  }
}

function describeUnmet({ request, impasse }: Unmet): string {
  if (!impasse) return `The model asked for more context and named nothing. ${request.reason}`;
  return `${impasse.missing.length > 0 ? `The model asked for ${impasse.missing.join(", ")}. ` : ""}${impasse.message}`;
}

/** The first line, without a last sentence that only announces the lines after it. */
function headline(feedback: string): string {
  return shorten(feedback.split("\n")[0].replace(/(?<=\.) [^.]*:$/, "").replace(/:$/, "."), MAX_DETAIL_LENGTH);
}

async function test({ run, workspace, validator, history }: Job, proposed: EditChanges): Promise<Finding> {
  const patch = formatPatch(workspace.root, proposed.changes);
  const earlier = history.propose(patch);
  if (earlier) {
    return {
      outcome: "repeated",
      detail: `The reply repeats attempt ${earlier.number}, so it was not tested again.`,
      failure: earlier.failure &&
        paragraphs("You have now made the same edit twice. Make a different one.", earlier.failure),
    };
  }
  const files = proposed.changes.map(({ path }) => path);
  run.emit({ type: "attempt.edited", attempt: history.attempts.length + 1, files, patch });
  const verdict = await validator.validate(proposed.changes, { editsTests: proposed.editedTests.length > 0 });
  const { status: outcome, summary: detail, changes } = verdict;
  if (outcome === "no_change") return { outcome, detail, failure: `${detail} What the code does must change.` };
  const remains = (path: string): boolean => changes.some((change) => change.path === path);
  const [newTests, editedTests] = [proposed.newTests.filter(remains), proposed.editedTests.filter(remains)];
  const edit = { ...proposed, changes, newTests, editedTests };
  const tested = { edit, patch: formatPatch(workspace.root, changes), verdict };
  if (verdict.cause !== "own_test") return { outcome, detail, failure: lessonOf(verdict), tested };
  const news = `The model's own ${listed(verdict.dropped)} fails with its edit, and is dropped.`;
  const failure = paragraphs(
    "Your new test fails with your edit. Either the edit or the test is wrong.",
    verdict.failure,
  );
  return { outcome, detail: `${news} ${detail}`, failure, tested };
}

function lessonOf({ status, summary, failure, tailoring }: Verdict): string {
  if (status !== "solved" && status !== "no_regression") return paragraphs(summary, failure);
  if (tailoring.length === 0) return "";
  return `${tailoring.join(" ")} Make the code right for every input, not for the test's.`;
}
