// /resume, and a thread's earlier turns as the scrollback shows them.
import { localTime, oneLine, shortId, some } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import { bold, dim, dotted, green, type Text } from "../../src/present/text.ts";
import type { ListedThread, Turn } from "../../src/threads/types.ts";
import { patchSummary } from "../components/diff.tsx";
import { Markdown } from "../components/markdown.tsx";
import { MARKS, TaskHeading } from "../components/row.tsx";
import { choose } from "../panels/ask.tsx";
import { blocksOf, loadHighlighter } from "../run/answer.tsx";
import type { Conversation } from "./conversation.tsx";

const LISTED = 100;
const TURNS_SHOWN = 10;

/** Without an id it offers the stored threads. */
export async function resume(talk: Conversation, id: string): Promise<void> {
  if (id && talk.threadId?.startsWith(id)) return talk.say("That is this conversation.");
  const chosen = id || await pick(talk);
  if (!chosen) return;
  const thread = talk.visit.project.thread({ resume: chosen });
  const listed = await thread.open();
  talk.switchTo(thread);
  await replay(talk, listed);
}

export async function replay(talk: Conversation, { thread_id, turns }: ListedThread): Promise<void> {
  const { display, stdio: { out: { colour } } } = talk.visit;
  const shown = turns.slice(-TURNS_SHOWN);
  if (colour && shown.some(({ ended }) => ended?.reply.includes("```"))) await loadHighlighter();
  const extent = turns.length > shown.length ? `the last ${shown.length} of ` : "";
  const since = turns.length > 0 && `since ${localTime(turns[0].at)}`;
  talk.say([bold("Resumed "), dim(dotted(shortId(thread_id), extent + plural(turns.length, "turn"), since))]);
  for (const turn of shown) {
    display.print("", <TaskHeading task={turn.text} />);
    if (turn.kind === "ask" && turn.ended?.reply) {
      display.print("", <Markdown blocks={blocksOf(turn.ended.reply, colour)} />);
    } else talk.say(...fateOf(turn));
  }
  display.print("");
}

async function pick(talk: Conversation): Promise<string | undefined> {
  const threads = await talk.visit.project.threads({ limit: LISTED });
  const options = threads.filter(({ thread_id }) => thread_id !== talk.threadId).map(({ thread_id, turns }) => ({
    value: thread_id,
    label: oneLine(turns[0].text, Math.max(20, (talk.visit.stdio.out.columns >> 1) - 3)),
    note: [localTime(turns.at(-1)!.at), plural(turns.length, "turn"), shortId(thread_id)].join(" · "),
  }));
  if (options.length === 0) return void talk.say("This repository has no other conversation.");
  return await choose(talk.visit, { title: "Which conversation?", options });
}

function fateOf({ ended, undone }: Turn): [words: Text, mark: Text] {
  if (!ended || ended.status === "interrupted") return ["It was stopped.", MARKS.warning];
  const paths = Object.keys(ended.files ?? {});
  const counted = patchSummary(ended.patch ?? "");
  const files = counted.length === paths.length && paths.length <= 3 ? dotted(...counted) : some(paths);
  if (undone) return [["Applied, and undone: ", files], MARKS.note];
  if (ended.applied) return [[green("Applied: "), files], MARKS.done];
  if (ended.patch_path) return [["Kept, and not applied", paths.length > 0 ? [": ", files] : "."], MARKS.note];
  return [ended.reply.split("\n").at(-1) || "It ended with an error.", MARKS.failed];
}
