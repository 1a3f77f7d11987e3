// The questions of a task, as plain prompts.
import type { CallOptions } from "../app/call.ts";
import { repositoryPaths } from "../app/paths.ts";
import type { AskUser, EscalationAnswer } from "../core/ask-user.ts";
import type { Escalation } from "../core/recovery-events.ts";
import { diffLines } from "../present/diff.ts";
import type { Invocation } from "./command.ts";
import { callOf } from "./project.ts";
import type { LinePrompter } from "./prompts.ts";

/** With nobody to ask, the engine keeps a patch that needs the user's word, and hands back its questions. */
export function taskCallOf(invocation: Invocation, repo: string): CallOptions {
  const [call, { flags, prompter }] = [callOf(invocation), invocation];
  // No question of an escalation can be answered with yes.
  if (flags.yes || !prompter) return call;
  const inTask: AskUser = {
    applyPatch({ message, patch }): Promise<boolean> {
      prompter.note("", ...diffLines(patch), "");
      return prompter.yesOrNo(message);
    },
    escalate: (escalation) => settle(prompter, repo, escalation),
  };
  return { ...call, askUser: { ...call.askUser, ...inTask } };
}

/** The log has shown what is missing and what was tried. */
async function settle(prompter: LinePrompter, repo: string, escalation: Escalation): Promise<EscalationAnswer> {
  const { candidates, questions } = escalation;
  const action = await prompter.choice("How do you want to go on?", {
    files: "Pick files",
    answer: "Type an answer",
    continue: "Continue anyway",
    stop: "Stop",
  });
  const check = (typed: string): string | undefined => typed ? undefined : "Type something, or press Ctrl-C to stop.";
  if (action === "answer") return { action, text: await prompter.text({ message: questions.join(" "), check }) };
  if (action !== "files") return { action };
  const message = "Which files? Space marks one; mark none to type a path.";
  const picked = candidates.length > 0 ? await prompter.several(message, candidates) : [];
  if (picked.length > 0) return { action, files: picked };
  const typed = await prompter.text({ message: "Which files? Separate them with commas.", check });
  return { action, files: await repositoryPaths(repo, typed.split(",").map((path) => path.trim()).filter(Boolean)) };
}
