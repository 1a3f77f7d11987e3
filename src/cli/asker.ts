// The engine's questions as plain prompts, unless the front end brings its own way to ask.
import type { AskUser, EscalationAnswer } from "../core/ask-user.ts";
import type { Escalation } from "../core/recovery-events.ts";
import { diffLines } from "../present/diff.ts";
import type { Invocation } from "./command.ts";
import { repositoryPaths } from "./paths.ts";
import { askChoice, askSeveral, askText, confirm } from "./prompts.ts";

/** With nobody to ask, the engine keeps a patch that needs the user's word, and hands back its questions. */
export function askerFor(invocation: Invocation, repo: string): AskUser {
  const { flags, screen, reporter } = invocation;
  if (invocation.askUser) return invocation.askUser;
  // No question of an escalation can be answered with yes.
  if (flags.yes) return { applyPatch: () => Promise.resolve(true) };
  if (!screen.canAsk) return {};
  return {
    applyPatch({ message, patch }): Promise<boolean> {
      reporter.note("", ...diffLines(patch), "");
      return confirm(invocation, message);
    },
    escalate: (escalation) => settle(invocation, repo, escalation),
  };
}

/** The log has shown what is missing and what was tried. */
async function settle(invocation: Invocation, repo: string, escalation: Escalation): Promise<EscalationAnswer> {
  const { candidates, questions } = escalation;
  const action = await askChoice(invocation, "How do you want to go on?", {
    files: "Pick files",
    answer: "Type an answer",
    continue: "Continue anyway",
    stop: "Stop",
  });
  const check = (typed: string): string | undefined => typed ? undefined : "Type something, or press Ctrl-C to stop.";
  if (action === "answer") return { action, text: await askText(invocation, { message: questions.join(" "), check }) };
  if (action !== "files") return { action };
  const message = "Which files? Space marks one; mark none to type a path.";
  const picked = candidates.length > 0 ? await askSeveral(invocation, message, candidates) : [];
  if (picked.length > 0) return { action, files: picked };
  const typed = await askText(invocation, { message: "Which files? Separate them with commas.", check });
  return { action, files: await repositoryPaths(repo, typed.split(",").map((path) => path.trim()).filter(Boolean)) };
}
