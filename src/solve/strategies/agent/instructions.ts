// All that the agent is told, beyond the task and what its tools answer.
import { paragraphs } from "../../../core/prompt-text.ts";
import { REQUEST_FORM } from "../../../edits/parse/context-request.ts";
import { commandIn } from "../../../tools/shell.ts";
import { orderTest } from "../own-test/test-section.ts";
import type { Attempt, PastAttempt } from "../strategy.ts";

export function instructionsFor({ scope }: Pick<Attempt, "scope">): string {
  return paragraphs(
    [
      "You are a coding agent. Do the task in this repository by calling tools: look at what you need, edit the code,",
      "then run the tests. Make the smallest change that does all of the task.",
      !scope.allowTestEdits && "You may add tests, but do not change those that exist.",
      "Paths are relative to the top folder. There is no network. Name any throwaway file scratch_*.",
      "When the task is done, reply with one or two sentences and no call.",
    ].filter(Boolean).join(" "),
    `If you lack something that you cannot find, reply with only this:\n${REQUEST_FORM}`,
  );
}

export function testCommandOf({ scope: { testCommand, testDir = "" } }: Attempt): string | undefined {
  return testCommand && commandIn(testDir, testCommand);
}

/** The end of the first message. */
export async function requestFor(attempt: Attempt): Promise<string> {
  const command = testCommandOf(attempt);
  const others = attempt.baseline.unrelated.length > 0 && "Some tests already fail for other reasons. Leave those.";
  // Asked for two things at once, a tiny model does neither. It hears later if no test reaches its change.
  const test = attempt.size === "tiny" ? undefined : await orderTest(attempt);
  return paragraphs(
    test?.shown,
    [command && `The tests run with: ${command}`, others].filter(Boolean).join("\n"),
    ["Do the task.", test?.demand].filter(Boolean).join(" "),
  );
}

/** What the agent hears of its last attempt. */
export function feedbackOn({ outcome, failure, tested }: PastAttempt, leftOut: readonly string[]): string {
  const scratch = leftOut.length > 0 && `Left out as scratch files: ${leftOut.join(", ")}.`;
  if (outcome === "declined" || outcome === "cancelled") return `${failure} Your edits are still in place.`;
  if (!tested) return paragraphs(outcome === "no_change" ? NOTHING_CHANGED : failure, scratch);
  const advice = tested.verdict.unreached.length > 0 && outcome === "unverified"
    ? "Add a test that runs those lines."
    : "Mend this.";
  return paragraphs(
    `Your change was tested on a clean copy. ${failure}`,
    scratch,
    `Your edits are still in place. ${advice}`,
  );
}

export const NOTHING_CHANGED: string = "What the code does has not changed. Words change no file: call Edit or Write.";
export const MAY_END: string = 'If the task is now done, reply "Done." and make no call.';
export const NO_CALL: string = "You made no call. Make it now.";
export const CUT_OFF: string =
  "Your reply was cut off at its limit. Write less: explain nothing, and edit in small parts.";
export const STOPPED: string = "The user stopped your last step.";
