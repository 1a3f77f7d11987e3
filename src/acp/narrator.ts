// The reader of one turn's events that tells an editor what is happening.
import type { ToolCall, ToolCallLocation } from "@agentclientprotocol/sdk";
import { join } from "node:path";
import type { CraEvent, EventOf } from "../core/events.ts";
import { oneLine, some } from "../core/format.ts";
import { amountDone } from "../present/amounts.ts";
import { describeCheck, describeEvent } from "../present/event-text.ts";
import { printable, render, type Text } from "../present/text.ts";
import type { Editor } from "./editor.ts";
import { markdown, prose, verbatim } from "./markdown.ts";
import { TaskPlan } from "./task-plan.ts";
import { describeCall } from "./tool-calls.ts";

/** Each update of a running call repeats all that it shows, so they are spaced out. */
const REDRAW_MS = 500;
const MAX_OUTPUT_CHARS = 8_000;
/** Replies that hold an edit, which is worth watching, but is not said to the user. */
const DRAFTS: readonly string[] = ["solve", "test"];

export class Narrator implements Disposable {
  readonly plan: TaskPlan;
  runningTool: ToolCall | undefined;
  ranOutOfSteps = false;
  readonly #purposes = new Map<string, string>();
  readonly #outputs = new Map<string, string>();
  #progress: { readonly label: string; readonly id: string } | undefined;
  #attempt: string | undefined;
  #retrieval: string | undefined;
  #patch = "";
  #drawnAt = 0;

  constructor(private readonly editor: Editor, private readonly repo: string) {
    this.plan = new TaskPlan(editor);
  }

  hear(event: CraEvent): void {
    const { editor } = this;
    this.plan.hear(event);
    switch (event.type) {
      case "warning":
        return editor.warn(event.message);
      case "notice":
        return editor.say(event.message);
      case "progress":
        return this.#showProgress(event);
      case "index.completed":
        return this.#endProgress();
      case "stage.started":
        this.#retrieval ??= editor.startCall({ title: "Choosing the context", kind: "search" });
        return;
      case "retrieval.completed":
        return this.#showContext(event);
      case "prompt.fitted":
        return editor.update({ sessionUpdate: "usage_update", used: event.total, size: event.window });
      case "model.started":
        this.#purposes.set(event.call_id, event.purpose);
        return this.#endProgress();
      case "model.reasoning":
        return editor.stream("agent_thought_chunk", event.text, `${event.call_id} reasoning`);
      case "model.delta":
        return this.#showDelta(event);
      case "answer.delta":
        return editor.stream("agent_message_chunk", event.text, `answer ${event.part}`);
      case "tool.started":
        return void editor.startCall(this.runningTool = describeCall(this.repo, event));
      case "tool.completed": {
        const status = event.status === "done" ? "completed" : "failed";
        this.runningTool = undefined;
        return editor.updateCall(event.tool_id, { status, content: verbatim(event.output || event.summary) });
      }
      case "agent.stopped":
        this.ranOutOfSteps = event.reason === "max_steps";
        return editor.say(event.message);
      case "attempt.started":
        this.ranOutOfSteps = false;
        this.#attempt = editor.startCall({ title: titleOf(event), kind: "think" });
        return;
      case "attempt.edited":
        this.#patch = event.patch;
        return editor.updateCall(this.#attempt, {
          title: printable(`Attempt ${event.attempt} edits ${some(event.files)} (in a copy)`),
          kind: "edit",
          content: verbatim(event.patch, "diff"),
          locations: this.#placesOf(event.files),
        });
      case "attempt.completed": {
        const content = [...verbatim(this.#patch, "diff"), ...prose(event.detail)];
        this.#patch = "";
        return editor.updateCall(this.#attempt, { status: event.failure ? "failed" : "completed", content });
      }
      case "check.started": {
        const { check_id: toolCallId, command } = event;
        const title = printable(oneLine(command, 120));
        return void editor.startCall({ toolCallId, title, kind: "execute", rawInput: { command } });
      }
      case "check.output":
        return this.#showOutput(event);
      case "check.completed":
        return this.#endCheck(event);
      case "baseline.reused":
        return void editor.startCall({ title: titleOf(event), kind: "execute", status: "completed" });
      case "definition.chosen":
      case "quorum.voted":
      case "quorum.completed":
      case "recovery.completed":
      case "window.rebuilt":
        return editor.stream("agent_thought_chunk", markdown(linesOf(event)));
    }
  }

  [Symbol.dispose](): void {
    this.plan.halt();
  }

  #showDelta({ call_id, text }: EventOf<"model.delta">): void {
    const purpose = this.#purposes.get(call_id) ?? "";
    if (purpose === "agent") this.editor.stream("agent_message_chunk", text, call_id);
    else if (DRAFTS.includes(purpose)) this.editor.stream("agent_thought_chunk", text, call_id);
  }

  #showContext(event: EventOf<"retrieval.completed">): void {
    const last = new Map(event.decisions.map((decision) => [decision.path, decision]));
    const shown = [...last.values()].filter(({ tier }) => tier !== "excluded");
    const result = {
      title: titleOf(event) || "Context: no code matches",
      kind: "search",
      status: "completed",
      content: prose(...shown.map(({ path, reason }) => `  ${path}: ${reason}`)),
      locations: this.#placesOf(shown.map(({ path }) => path)),
    } as const;
    if (this.#retrieval) this.editor.updateCall(this.#retrieval, result);
    else this.editor.startCall(result);
    this.#retrieval = undefined;
  }

  #showProgress(event: EventOf<"progress">): void {
    const title = printable(`${event.label}: ${amountDone(event)}`);
    if (this.#progress?.label !== event.label) {
      this.#endProgress();
      const id = this.editor.startCall({ title, kind: event.unit === "bytes" ? "fetch" : "read" });
      this.#progress = { label: event.label, id };
    }
    if (event.done >= event.total) this.editor.updateCall(this.#progress.id, { title, status: "completed" });
    else if (this.#isTimeToDraw()) this.editor.updateCall(this.#progress.id, { title });
  }

  #endProgress(): void {
    this.editor.updateCall(this.#progress?.id, { status: "completed" });
    this.#progress = undefined;
  }

  #showOutput({ check_id, text }: EventOf<"check.output">): void {
    const output = `${this.#outputs.get(check_id) ?? ""}${text.replace(/\n?$/, "\n")}`.slice(-MAX_OUTPUT_CHARS);
    this.#outputs.set(check_id, output);
    if (this.#isTimeToDraw()) this.editor.updateCall(check_id, { content: verbatim(output) });
  }

  #endCheck(check: EventOf<"check.completed">): void {
    const passed = check.exit_code === 0 && check.failed === 0 && !check.timed_out;
    const isMeantToFail = ["traced", "without_edit", "broken_on_purpose"].includes(check.purpose);
    this.editor.updateCall(check.check_id, {
      title: render(describeCheck(check), false),
      status: passed || isMeantToFail ? "completed" : "failed",
      content: verbatim(check.output.slice(-MAX_OUTPUT_CHARS)),
    });
  }

  #isTimeToDraw(): boolean {
    if (Date.now() - this.#drawnAt < REDRAW_MS) return false;
    this.#drawnAt = Date.now();
    return true;
  }

  #placesOf(paths: readonly string[]): ToolCallLocation[] {
    return paths.map((path) => ({ path: join(this.repo, path) }));
  }
}

function linesOf(event: CraEvent): Text[] {
  return describeEvent(event, { command: "acp", verbose: false });
}

function titleOf(event: CraEvent): string {
  return render(linesOf(event), false);
}
