// One turn of a thread under way: what it takes over from the earlier ones, and what it leaves for the later.
import type { AskResult } from "../answer/types.ts";
import type { Attachment, Brought } from "../context/conversation.ts";
import type { CraEvent } from "../core/events.ts";
import { failureOf } from "../core/failure.ts";
import { oneLine } from "../core/format.ts";
import { shorten } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import type { TurnKind } from "../core/thread-events.ts";
import type { SolveResult } from "../solve/types.ts";
import { placesIn, statesOf } from "../threads/file-states.ts";
import { conversationFor } from "../threads/follow-up.ts";
import type { Entry, ThreadLog } from "../threads/log.ts";
import type { Ended } from "../threads/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { AskUser, TurnUnderWay } from "./call.ts";

const MAX_KEPT_CHARS = 20_000;
const UNCITED_PLACES = 2;

export class Turn implements TurnUnderWay, Disposable {
  readonly #remarks: string[] = [];
  #changes: readonly FileChange[] = [];
  #run: RunContext | undefined;
  #lock: Disposable | undefined;

  constructor(
    private readonly log: ThreadLog,
    private readonly kind: TurnKind,
    readonly attachments: readonly Attachment[],
    /** Whether the caller holds the thread's lock. */
    private readonly isHeld: boolean,
  ) {}

  async lock(): Promise<void> {
    if (!this.isHeld) this.#lock ??= await this.log.lock();
  }

  [Symbol.dispose](): void {
    this.#lock?.[Symbol.dispose]();
  }

  async begin(run: RunContext, text: string, answers: readonly string[]): Promise<Brought> {
    await this.lock();
    const [turns, { attachments, kind }] = [await this.log.turns(), this];
    const follows = turns.length > 0 ? oneLine(turns.at(-1)!.text, 80) : null;
    this.#run = run;
    this.#remarks.push(...answers);
    await this.#append({ type: "asked", task_id: run.taskId, kind, text: kept(text), at: new Date().toISOString() });
    run.emit({ type: "turn.started", thread_id: this.log.id, turn: turns.length + 1, kind, follows });
    return { attachments, conversation: conversationFor(run.repo, turns, text) };
  }

  keep(changes: readonly FileChange[]): void {
    this.#changes = changes;
  }

  hear(event: CraEvent): void {
    if (event.type === "agent.steered") this.#remarks.push(event.text);
  }

  /** The same questions, whose answers in words are remembered. */
  overhearing(askUser: AskUser): AskUser {
    const { escalate, reviewPatch } = askUser;
    const note = <Answer extends object>(answer: Answer): Answer => {
      const { text, remark = text } = answer as { text?: string; remark?: string };
      if (remark) this.#remarks.push(remark);
      return answer;
    };
    return Object.assign(
      Object.create(askUser),
      {
        escalate: escalate && ((question) => escalate.call(askUser, question).then(note)),
        reviewPatch: reviewPatch && ((question) => reviewPatch.call(askUser, question).then(note)),
      } satisfies AskUser,
    );
  }

  async solved({ status, applied, summary, message, patch, patch_path, questions }: SolveResult): Promise<void> {
    const reply = [message, summary, ...questions].filter(Boolean).join("\n");
    const changes = { files: statesOf(this.#changes), places: await placesIn(this.#changes) };
    await this.#end({ status, reply, applied, patch: kept(patch), patch_path, ...changes });
  }

  answered({ status, answer, questions, citations, sources }: AskResult): Promise<void> {
    const cited = citations.filter(({ verified }) => verified).map(({ path, span }) => ({ path, span }));
    const shown = sources.slice(0, UNCITED_PLACES).flatMap(({ path, spans }) =>
      spans.slice(0, 2).map((span) => ({ path, span }))
    );
    return this.#end({ status, reply: answer || questions.join("\n"), places: cited.length > 0 ? cited : shown });
  }

  failed(error: unknown): Promise<void> {
    return this.#end({ status: failureOf(error).kind, reply: "" });
  }

  /** The user's files may have changed by now, so a store that fails must not hide the result. */
  async #end(ended: Ended): Promise<void> {
    if (!this.#run) return;
    const entry = { ...ended, reply: kept(ended.reply), remarks: this.#remarks.map(kept) };
    await this.#append({ type: "ended", task_id: this.#run.taskId, ...entry }).catch(() => {});
  }

  async #append(entry: Entry): Promise<void> {
    const gate = this.#run?.gate;
    await gate?.open();
    await this.log.append(gate?.cleanAll(entry) ?? entry);
  }
}

function kept(text: string): string {
  return shorten(text, MAX_KEPT_CHARS);
}
