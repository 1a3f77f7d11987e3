// The message for a commit of what a thread has changed.
import type { ModelCalls } from "../context/model-calls.ts";
import { bullets } from "../context/sections.ts";
import { ownFailure } from "../core/errors.ts";
import { oneLine, some } from "../core/format.ts";
import { clip, fenced, paragraphs, section } from "../core/prompt-text.ts";
import type { Model } from "../models/types.ts";
import type { ThreadChanges } from "./uncommitted.ts";
import { ASSENT } from "./wording/english.ts";

const SUBJECT_CHARS = 72;
/** A model that overshoots a little is edited, and one that rambles is not worth that. */
const LONGEST_SUBJECT = 120;
const TOKENS = { reply: 200, diff: 3_000, tasks: 400 } as const;
const INSTRUCTIONS =
  "You write git commit messages. Answer with only the message: a subject in the imperative, of at " +
  `most ${SUBJECT_CHARS} characters, and if the change needs it an empty line and one or two sentences that say why.`;

/** From the user's own words. */
export function plainMessage({ turns, files }: ThreadChanges): string {
  const tasks = turns.map(({ text }) => text.trim().split("\n")[0]).filter((text) => !ASSENT.test(text));
  const [first = `Change ${some(files)}`, ...later] = tasks;
  const subject = oneLine(first[0].toUpperCase() + first.slice(1).replace(/\.$/, ""), SUBJECT_CHARS);
  return paragraphs(subject, bullets(later.map((task) => oneLine(task, 200))));
}

/** Gives the message, or why there is none. `subjects` are those of the repository's latest commits. */
export async function draftMessage(
  calls: ModelCalls,
  model: Model,
  { turns, patch }: ThreadChanges,
  subjects: readonly string[],
): Promise<{ message: string } | { failure: string }> {
  const parts = {
    instructions: INSTRUCTIONS,
    project_notes: section("Earlier subjects in this repository, for their style only:", bullets(subjects)),
    task: section("What was asked for:", clip(bullets(turns.map(({ text }) => oneLine(text, 400))), TOKENS.tasks)),
    sources: section("The change:", fenced(clip(patch, TOKENS.diff), "diff")),
  };
  const call = { purpose: "commit", maxTokens: TOKENS.reply, temperature: 0 };
  const reply = await calls.fitAndSend(model, { parts, request: "Write the commit message." }, call).catch(ownFailure);
  if (typeof reply === "string") return { failure: reply };
  const message = messageIn(reply.text, reply.finish === "cut_off");
  return message ? { message } : { failure: "The model's reply held no commit message." };
}

/** Without the introduction, fence, labels and quotes that models put around it. */
function messageIn(reply: string, isCutOff: boolean): string | undefined {
  const inner = /^```\w*\n([^]*?)^```/m.exec(reply)?.[1] ?? reply;
  const lines = inner.trim().replace(/^.*\bcommit message\b.*:\**\s*\n/i, "").split("\n")
    .map((line) => line.replace(/^[#* ]*(subject|body|commit message)\**:\** */i, "").trimEnd());
  const subject = lines[0].replace(/^#+ /, "").replace(/^(\*\*|["'`])(.*)\1$/, "$2").trim();
  if (!/^[^<{]/.test(subject) || subject.length > LONGEST_SUBJECT || subject.startsWith("diff --git")) return undefined;
  return paragraphs(subject, !isCutOff && lines.slice(1).join("\n").trim());
}
