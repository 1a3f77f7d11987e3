import { truncateToTokens } from "../../core/tokens.ts";
import type { RetrievalRequest } from "../types.ts";

const MAX_TASK_TOKENS = 600;

/** The start of the task under its heading, for a stage's short prompt. */
export function taskInBrief({ task, budget }: RetrievalRequest): string {
  const tokens = Math.min(MAX_TASK_TOKENS, Math.floor(budget.promptTokens / 3));
  // A first line that is too long is cut between words, or anywhere in a script that has no spaces.
  const brief = truncateToTokens(task, tokens) ||
    truncateToTokens(task.replaceAll(" ", "\n"), tokens).replaceAll("\n", " ") ||
    task.slice(0, tokens >> 1).toWellFormed();
  return `Task:\n${brief}`;
}
