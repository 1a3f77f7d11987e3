// /diff, /commit and /apply.
import type { PendingCommit } from "../../src/app/use-cases/commit.ts";
import { InterruptedError, throwIfInterrupted } from "../../src/core/errors.ts";
import { oneLine, shortId, some } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import { askThrough } from "../../src/present/questions.ts";
import { bold, dim, dotted, green } from "../../src/present/text.ts";
import { Diff, patchSummary } from "../components/diff.tsx";
import { Lines } from "../components/layout.tsx";
import { few, MARKS } from "../components/row.tsx";
import { choose, write } from "../panels/ask.tsx";
import { prompterOf } from "../run/asker.tsx";
import { busy } from "./busy.tsx";
import type { Conversation } from "./conversation.tsx";

/** A longer one takes seconds to lay out, and nobody reads it by scrolling back. */
const MAX_DIFF_LINES = 3_000;
const MAX_LISTED_FILES = 20;

export async function showDiff(talk: Conversation, scope: string): Promise<void> {
  const { display, project: { checkout } } = talk.visit;
  const [own, all] = [await checkout.pendingCommit(talk.threadId, talk.call), await checkout.uncommitted(talk.call)];
  if (all.files.length === 0) return talk.say("Nothing differs from the last commit.");
  const { patch, files } = scope === "all" || own.files.length === 0 ? all : own;
  if (patch.split("\n").length <= MAX_DIFF_LINES) display.print(<Diff patch={patch} />, "");
  else {
    printSummary(talk, patch);
    talk.say("That is too long to print. `git diff HEAD` pages it.");
  }
  const others = all.files.length - files.length;
  if (own.files.length === 0) talk.say("None of this is this conversation's.");
  if (others > 0) talk.say(`/diff all shows ${plural(others, "other file")} too.`);
  warnOfMixed(talk, own);
}

/** With `given` for its message, it asks only where the user's own edits would go with it. */
export async function commit(talk: Conversation, given: string): Promise<void> {
  const { visit, visit: { project: { checkout } } } = talk;
  const pending = await checkout.pendingCommit(talk.threadId, talk.call);
  if (pending.files.length === 0) return talk.say("This conversation has changed nothing that is not committed.");
  if (pending.obstacle) return talk.say(`Nothing can be committed now: ${pending.obstacle}`, MARKS.failed);
  printSummary(talk, pending.patch);
  warnOfMixed(talk, pending);
  const earlier = talk.refusedCommit?.patch === pending.patch ? talk.refusedCommit.message : undefined;
  const message = given && pending.mixed.length === 0 ? given : await write(visit, {
    message: `Commit ${some(pending.files)} with this message?`,
    offered: given || earlier || await drafted(talk, pending),
    isMultiline: true,
    enterHint: "commit",
    escapeHint: "cancel",
    check: (typed) => typed ? undefined : "A commit needs a message.",
  });
  if (!message) return talk.say("Nothing was committed.");
  talk.refusedCommit = { patch: pending.patch, message };
  const job = { label: "Commit", detail: "with your hooks" };
  const made = await busy(visit, job, () => checkout.commit(pending, message, talk.call));
  talk.refusedCommit = undefined;
  talk.say([bold(green("Committed")), dim(` ${made.slice(0, 8)} `), message.split("\n")[0]], MARKS.done);
}

export async function apply(talk: Conversation, runId: string): Promise<void> {
  const { visit, visit: { display, project: { checkout } } } = talk;
  const kept = await checkout.keptPatch(talk.threadId, runId, talk.call);
  const { turn: { text, task_id, ended }, patch, isOutdated } = kept;
  const files = some(kept.changes.map(({ path }) => path));
  const status = ended?.status ?? "unfinished";
  display.print(<Diff patch={patch} />, "");
  talk.say(dotted(oneLine(text, 100), dim(`run ${shortId(task_id)}`), dim(status.replace("_", " "))));
  if (isOutdated) talk.say("These files have changed since, and the patch was not tested with that.", MARKS.warning);
  const options = [{ key: "a", value: true, label: "Apply" }, { key: "k", value: false, label: "Keep it for later" }];
  // Enter alone applies only what the tests have shown to work.
  const initial = !isOutdated && (status === "solved" || status === "no_regression") ? 0 : 1;
  if (!visit.yes && !await choose(visit, { title: `Apply this to ${files}?`, options, initial, escapeHint: "keep" })) {
    return talk.say("Your files are unchanged.");
  }
  await checkout.apply(kept, (await talk.openThread()).id!, talk.call);
  talk.filesChanged();
  display.print("");
  talk.say([bold(green("Applied")), ` to ${files}\n`, dim("/undo reverses it")], MARKS.done);
}

async function drafted(talk: Conversation, pending: PendingCommit): Promise<string> {
  const { visit, names, chosen } = talk;
  const job = { label: "Message", detail: "the model is drafting it", escapeHint: "write it yourself" };
  const draft = await busy(visit, job, (signal) => {
    const askUser = askThrough(prompterOf({ ...visit, signal, names, stop() {} }), visit.yes);
    return visit.project.checkout.draftCommit(pending, chosen.settings, { ...talk.call, signal, askUser });
  }).catch((error) => error instanceof InterruptedError ? throwIfInterrupted(visit.signal) : Promise.reject(error));
  if (draft && "message" in draft) return draft.message;
  if (draft) talk.say(`${draft.failure} This one is from your own words.`);
  return pending.plainMessage;
}

function printSummary({ visit }: Conversation, patch: string): void {
  visit.display.print(<Lines lines={few(patchSummary(patch), MAX_LISTED_FILES, "more file")} indent={2} />, "");
}

function warnOfMixed(talk: Conversation, { mixed }: PendingCommit): void {
  if (mixed.length > 0) talk.say(`Edits of your own are part of this, in ${some(mixed)}.`, MARKS.warning);
}
