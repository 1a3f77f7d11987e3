// A task's course as the editor's plan: its phases, with a quorum's subtasks in the place of the change.
import type { PlanEntry } from "@agentclientprotocol/sdk";
import type { CraEvent } from "../core/events.ts";
import type { Editor } from "./editor.ts";

type Phase = "baseline" | "change" | "test" | "review";

export class TaskPlan {
  #steps: { readonly phase: Phase; readonly content: string }[] = [];
  #at = 0;

  constructor(private readonly editor: Editor) {}

  hear(event: CraEvent): void {
    switch (event.type) {
      case "solve.started": {
        const hasTests = event.test_command !== null;
        this.#steps = [
          ...hasTests ? [{ phase: "baseline", content: "Run the tests before any edit" } as const] : [],
          { phase: "change", content: "Make the change in a copy" },
          ...hasTests ? [{ phase: "test", content: "Test the change" } as const] : [],
          { phase: "review", content: "Hand over the patch" },
        ];
        return this.#show(0);
      }
      case "plan.proposed": {
        const subtasks = event.subtasks.map(({ description }) => ({ phase: "change", content: description } as const));
        const [from, to] = [this.#first("change"), this.#steps.findLastIndex(({ phase }) => phase === "change")];
        if (subtasks.length > 0 && from >= 0) this.#steps.splice(from, to - from + 1, ...subtasks);
        return this.#show(from, false);
      }
      case "attempt.started":
        return this.enter("change");
      case "subtask.started":
        return this.#show(this.#first("change") + event.number - 1);
      case "attempt.edited":
        return this.enter("test");
      case "solve.completed":
        return this.#show(event.applied || this.#at === this.#first("review") ? this.#steps.length : this.#at, false);
    }
  }

  enter(phase: Phase): void {
    this.#show(this.#first(phase));
  }

  /** Leaves no step under way. */
  halt(): void {
    if (this.#at < this.#steps.length) this.#show(this.#at, false);
  }

  #first(phase: Phase): number {
    return this.#steps.findIndex((step) => step.phase === phase);
  }

  #show(at: number, isRunning: boolean = true): void {
    if (at < 0 || this.#steps.length === 0) return;
    this.#at = at;
    const entries = this.#steps.map(({ content }, index): PlanEntry => ({
      content,
      priority: "medium",
      status: index < at ? "completed" : index === at && isRunning ? "in_progress" : "pending",
    }));
    this.editor.update({ sessionUpdate: "plan", entries });
  }
}
