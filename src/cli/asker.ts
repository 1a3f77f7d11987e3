// The engine's questions, as plain prompts.
import type { AskUser } from "../app/call.ts";
import { repositoryPaths } from "../app/paths.ts";
import type { Project } from "../app/project.ts";
import type { EscalationAnswer } from "../core/ask-user.ts";
import type { Escalation } from "../core/recovery-events.ts";
import { diffLines } from "../present/diff.ts";
import { askThrough } from "../present/questions.ts";
import type { LinePrompter } from "./prompts.ts";

/** With nobody to ask, the engine keeps a patch that needs the user's word, and hands back its questions. */
export function askerFor(prompter: LinePrompter | undefined, yes: boolean, project: () => Promise<Project>): AskUser {
  // No question of an escalation can be answered with yes.
  if (yes || !prompter) return askThrough(prompter, yes);
  return {
    ...askThrough(prompter),
    applyPatch({ message, patch }): Promise<boolean> {
      prompter.note("", ...diffLines(patch), "");
      return prompter.yesOrNo(message);
    },
    escalate: async (escalation) => settle(prompter, (await project()).repo, escalation),
  };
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
