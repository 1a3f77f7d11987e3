// A question, a task or a plan of a session.
import { type Message, requestFor } from "../../src/app/use-cases/message.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { MARKS } from "../components/row.tsx";
import type { Indexing } from "../indexing.tsx";
import type { Task } from "../panels/task-draft.ts";
import { host } from "../run/host.tsx";
import { bufferOf, textOf } from "../text-buffer.ts";
import type { Conversation } from "./conversation.tsx";

const EXAMPLES = {
  ask: "Put the question after it: /ask where is the tax added?",
  solve: "Put the task after it: /solve add a discount code",
  plan: "Put the task after it: /plan add a discount code",
} as const;

export async function takeTurn(talk: Conversation, message: Message, task: Task, indexing: Indexing): Promise<void> {
  const { visit, names, draft, calls, said, inspects } = talk;
  const { kind, text, flags, problems } = message;
  if (problems.length > 0) {
    draft.edit(bufferOf(task.typed), true);
    return talk.say(`${problems.join(" ")} Put -- before a text that starts with a dash.`, MARKS.failed);
  }
  if (!text && !flags.task_file) return talk.say(EXAMPLES[kind]);
  await indexing.ended(visit.signal, kind === "solve");
  const attachments = kind === "plan" ? [] : talk.attachments;
  const request = { ...requestFor(message, task, talk.chosen), ...attachments.length > 0 && { attachments } };
  const inspection = inspects === "all" || (inspects === "tasks" && kind !== "ask") ? "waits" : "off";
  let [isApplied, late] = [false, ""];
  const onEvent = (event: CraEvent): void => {
    // While the model reads its prompt, there is nothing else to do.
    if (event.type === "model.started") setTimeout(() => visit.project.checkout.preload().catch(() => {}), 50);
    else if (event.type === "solve.completed") isApplied = event.applied;
    else if (event.type === "index.completed" && event.summary.changed + event.summary.removed > 0) talk.indexChanged();
  };
  const onLate = (text: string): void => void (late = text);
  const yes = visit.yes || flags.yes === true;
  try {
    const thread = await talk.openThread();
    const shared = { thread, names, draft, calls, said, after: talk.refreshed };
    await host({ ...visit, ...shared, yes, inspection, onEvent, onLate }, () => request);
    // A turn that failed is likely to be tried again, and then needs them still.
    if (attachments.length > 0) talk.attachments = [];
  } finally {
    if (isApplied) talk.filesChanged();
    if (late) {
      draft.edit(bufferOf(`${late}\n${textOf(draft.get().buffer)}`.trimEnd()), true);
      visit.display.print("");
      talk.say("The model did not get your correction in time. It waits below, as a follow-up.", MARKS.warning);
    }
  }
}
