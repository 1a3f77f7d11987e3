// What a session's commands share: the thread, the editor's draft, and what the next turn takes along.
import { setTimeout as sleep } from "node:timers/promises";
import type { CallOptions } from "../../src/app/call.ts";
import { namesInIndex } from "../../src/app/contents.ts";
import type { Chosen } from "../../src/app/first-run.ts";
import type { Thread } from "../../src/app/thread.ts";
import type { Attachment } from "../../src/context/conversation.ts";
import type { CraEvent } from "../../src/core/events.ts";
import type { Text } from "../../src/present/text.ts";
import { Hanging } from "../components/layout.tsx";
import { MARKS } from "../components/row.tsx";
import { Names } from "../names.ts";
import { TaskDraft } from "../panels/task-draft.ts";
import { Calls } from "../run/calls.tsx";
import type { Visit } from "../run/host.tsx";

const AFTER_DRAWING_MS = 40;

export class Conversation implements AsyncDisposable {
  readonly names: Names = new Names();
  readonly draft: TaskDraft;
  readonly calls: Calls = new Calls();
  /** What has been said once, and need not be again. */
  readonly said: Set<string> = new Set();
  /** What the set-up gave and the config does not hold. It stands in for flags. */
  chosen: Chosen = { settings: {}, noTest: false };
  /** Which turns wait at their context. */
  inspects: "tasks" | "all" | "none" = "tasks";
  /** For the next turn. */
  attachments: readonly Attachment[] = [];
  /** A message whose commit was refused, and the change that it was for. */
  refusedCommit: { readonly patch: string; readonly message: string } | undefined;
  /** Settles once the index knows of the last change. */
  refreshed: Promise<void> = Promise.resolve();
  #thread: Thread;
  #isOpen = false;

  /** `commands` says what each `/command` does. */
  constructor(readonly visit: Visit, thread: Thread, commands: Readonly<Record<string, string>>) {
    this.#thread = thread;
    this.draft = new TaskDraft(this.names, commands);
  }

  /** Undefined while nothing has been said in it. */
  get threadId(): string | undefined {
    return this.#thread.id;
  }

  /** Any call may roll back what a killed command left in the user's files, and warns of that only once. */
  get call(): CallOptions {
    const onEvent = (event: CraEvent): void => {
      if (event.type === "warning") this.say(event.message, MARKS.warning);
    };
    return { signal: this.visit.signal, onEvent };
  }

  /** From here on no other command can add to it. */
  async openThread(): Promise<Thread> {
    if (!this.#isOpen) await this.#thread.open();
    this.#isOpen = true;
    return this.#thread;
  }

  switchTo(thread: Thread): void {
    this.#thread.close();
    [this.#thread, this.#isOpen, this.attachments] = [thread, false, []];
  }

  /** Indexes a change while the user reads of it, and not when the next turn waits. That turn reports any failure. */
  filesChanged(): void {
    const { project, signal } = this.visit;
    this.refreshed = this.refreshed.then(() => sleep(AFTER_DRAWING_MS)).then(() => project.enrich({}, { signal }))
      .then(() => this.indexChanged(), () => {});
  }

  indexChanged(): void {
    this.names.refresh = () =>
      void this.names.load(namesInIndex(this.visit.project.repo)).then(() => this.draft.update(), () => {});
  }

  say(message: Text, mark: Text = MARKS.note): void {
    this.visit.display.print(<Hanging lead={[mark, " "]}>{message}</Hanging>);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#thread.close();
    await this.refreshed;
  }
}
