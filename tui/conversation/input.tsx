import type { ReactElement } from "react";
import { dim } from "../../src/present/text.ts";
import { Hanging } from "../components/layout.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import type { Task } from "../panels/task-draft.ts";
import { TaskEditor } from "../panels/task-editor.tsx";
import type { Conversation } from "./conversation.tsx";

/** Shows the editor until something is sent. Undefined when the user leaves. */
export async function readInput(talk: Conversation, status: ReactElement): Promise<Task | undefined> {
  const { visit, draft, calls } = talk;
  for (;;) {
    const attached = talk.attachments.map(({ name }) => (
      <Hanging key={name} lead={dim("+ ")} wrap="truncate">{dim(`${name} joins the next turn`)}</Hanging>
    ));
    const under = <>{attached}{status}</>;
    const answer = await visit.display.ask<Task | "browse" | "detach" | undefined>(visit.signal, (answer) => {
      const keys: Binding[] = [
        ...attached.length > 0 ? [bind("ctrl+x", () => answer("detach"), "drop it")] : [],
        ...calls.count > 0 ? [bind("ctrl+o", () => answer("browse"), "calls")] : [],
      ];
      return <TaskEditor draft={draft} status={under} keys={keys} onAnswer={answer} />;
    });
    if (answer === "browse") await calls.browse(visit);
    else if (answer === "detach") talk.attachments = [];
    else return answer;
  }
}
