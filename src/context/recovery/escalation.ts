// What the user is told when recovery cannot go on alone.
import { shorten } from "../../core/prompt-text.ts";
import type { Escalation, EscalationCause, RequestOutcome } from "../../core/recovery-events.ts";

const MESSAGES: Readonly<Record<EscalationCause, string>> = {
  unclear_task: "The task is unclear.",
  repeated_need: "The model asks again for something that has been looked for already.",
  nothing_new: "The repository has nothing more to show for what the model asks.",
  retries_used_up: "The retries are used up, and the model is not yet content.",
  gaps_used_up: "This run has filled as many gaps as limits.max_gaps_per_run allows.",
};
export const ANSWER_HINT: string = "Run the command again with --answer TEXT or --file PATH.";

const MAX_CANDIDATES = 8;
const MAX_REASON_LENGTH = 400;

/** Puts what is known of an impasse into words. `reason` is the model's. */
export function escalationOf(impasse: Omit<Escalation, "message" | "questions">, reason: string): Escalation {
  const { cause, missing, tried, candidates } = impasse;
  const said = shorten(reason.trim().split("\n")[0], MAX_REASON_LENGTH);
  const general = cause === "unclear_task" ? "What exactly should be done?" : "What else should the model know?";
  return {
    cause,
    message: MESSAGES[cause],
    missing,
    tried,
    candidates: [...new Set(candidates)].slice(0, MAX_CANDIDATES),
    questions: missing.length > 0 && cause !== "unclear_task"
      ? missing.map((need) => `Which files, or what answer, would meet this need: ${need}?`)
      : [said ? `${general} The model said: ${said}` : general],
  };
}

/** One line for each request that was looked for. */
export function describeTries(outcomes: readonly RequestOutcome[]): string[] {
  return outcomes.filter(({ status }) => status !== "repeated" && status !== "not_tried")
    .map(({ target, status, files, detail }) =>
      `${target}: ${status === "recovered" ? `read ${files.join(", ")} (${detail})` : detail}`
    );
}
