// A stored thread, told to an editor that loads it.
import { oneLine, some } from "../core/format.ts";
import { printable } from "../present/text.ts";
import type { Ended, Turn } from "../threads/types.ts";
import type { Editor } from "./editor.ts";
import { verbatim } from "./markdown.ts";

export function titleOf(firstMessage: string): string {
  return printable(oneLine(firstMessage, 80));
}

export function replay(editor: Editor, turns: readonly Turn[]): void {
  for (const { kind, text, ended, undone } of turns) {
    for (const said of [text, ...ended?.remarks ?? []]) editor.stream("user_message_chunk", said);
    if (ended?.patch) {
      const title = `Patch for ${filesOf(ended)}`;
      editor.startCall({ title, kind: "edit", status: "completed", content: verbatim(ended.patch, "diff") });
    }
    if (kind === "ask") editor.stream("agent_message_chunk", ended?.reply ?? "");
    else editor.say(ended?.reply ?? "");
    editor.say(outcomeOf(ended, undone));
    editor.endTurn();
  }
}

function outcomeOf(ended: Ended | undefined, undone: boolean = false): string {
  if (!ended || ended.status === "interrupted") return "This turn was interrupted.";
  if (ended.applied) return `Applied to ${filesOf(ended)}${undone ? ", and undone later" : ""}.`;
  if (ended.patch_path) return `Not applied. The patch was kept in ${ended.patch_path}`;
  return ended.reply ? "" : "This turn ended without a result.";
}

function filesOf({ files = {} }: Ended): string {
  return some(Object.keys(files));
}
