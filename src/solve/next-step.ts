import type { AttemptOutcome } from "../core/solve-events.ts";
import { AGENT, otherFormat } from "./strategies/choice.ts";
import type { PastAttempt } from "./strategies/strategy.ts";
import type { SolveOptions } from "./types.ts";

/** The one change most likely to help the next run, judged by how this one's attempts ended. */
export function adviceAfterFailure(history: readonly PastAttempt[], options: SolveOptions): string {
  const mostly = (...outcomes: AttemptOutcome[]): boolean =>
    history.filter(({ outcome }) => outcomes.includes(outcome)).length * 2 > history.length;
  const verdicts = history.flatMap(({ tested }) => tested?.verdict ?? []);
  const proposed = history.flatMap(({ proposals }) => proposals).map(({ outcome }) => outcome);

  const testEdits = "The model tried to change the tests. If the task needs that, add --allow-test-edits.";
  if (history.some(({ proposals }) => proposals.some(({ wasDeniedTestEdit }) => wasDeniedTestEdit))) return testEdits;
  if (verdicts.some(({ status }) => status === "partial")) {
    return "With the patch applied, run the task again for the tests that still fail.";
  }
  const stop = history.at(-1)?.proposals.at(-1)?.stop;
  if (stop === "max_steps") return "The agent ran out of steps: raise --max-steps, or split the task.";
  if (stop === "loop") {
    return "The agent went in circles: say more in the task, try --mode pipeline, or a larger model.";
  }
  if (mostly("cut_off")) {
    return `The replies were cut off: raise --reserved-tokens above ${options.budget.reservedTokens}, or if they ` +
      "stopped short of that, look in the server's log.";
  }
  if (proposed.some((outcome) => outcome.kind === "rejected" && outcome.editsTests)) return testEdits;
  if (mostly("malformed", "rejected") && history.at(-1)!.format !== AGENT) {
    const other = otherFormat(history.at(-1)!.format);
    return `Most replies held no usable edit: try --edit-format ${other}, or a larger model.`;
  }
  if (verdicts.length > 0 && verdicts.every(({ cause }) => cause === "timeout")) {
    return "The tests timed out with each edit. If they are only slow, raise --test-timeout.";
  }
  if (mostly("no_change", "repeated", "insufficient_context")) {
    return "The model found nothing new to change: name the function and the wanted behaviour in the task.";
  }
  return "Name the function to change and the cause in the task, raise --max-attempts, or try a larger model.";
}
