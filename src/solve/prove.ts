import { paragraphs, shorten } from "../core/prompt-text.ts";
import type { EditChanges } from "../edits/types.ts";
import type { Validator } from "../validation/types.ts";
import { formatPatch } from "../workspace/patch.ts";
import type { Attempt, Brief, Proposal } from "./attempt.ts";

type Judgement = Pick<Attempt, "outcome" | "detail" | "failure" | "tested">;

const MAX_DETAIL_LENGTH = 200;

/** What came of a reply. Only an edit that applies and is new reaches the tests. */
export async function judge(
  outcome: Exclude<Proposal["outcome"], { kind: "insufficient_context" }>,
  brief: Brief,
  validator: Validator,
): Promise<Judgement> {
  switch (outcome.kind) {
    case "changes":
      return await test(outcome, brief, validator);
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

/** The first line, without a last sentence that only announces the lines after it. */
function headline(feedback: string): string {
  return shorten(feedback.split("\n")[0].replace(/(?<=\.) [^.]*:$/, "").replace(/:$/, "."), MAX_DETAIL_LENGTH);
}

async function test(edit: EditChanges, { run, scope, history }: Brief, validator: Validator): Promise<Judgement> {
  const patch = formatPatch(scope.root, edit.changes);
  const earlier = history.find(({ tested }) => tested?.patch === patch);
  if (earlier) {
    return {
      outcome: "repeated",
      detail: `The reply repeats attempt ${earlier.number}, so it was not tested again.`,
      failure: paragraphs("You have now made the same edit twice. Make a different one.", earlier.failure),
    };
  }
  run.emit({ type: "attempt.edited", attempt: history.length + 1, files: edit.changes.map(({ path }) => path), patch });
  const verdict = await validator.validate(edit.changes, { newTests: edit.newTests });
  const succeeded = verdict.status === "solved" || verdict.status === "no_regression";
  return {
    outcome: verdict.status,
    detail: verdict.summary,
    failure: succeeded ? "" : paragraphs(verdict.summary, verdict.failure),
    tested: { edit, patch, verdict },
  };
}
