/** `invalid`: the call named no tool, or its arguments could not be used. `stopped`: the user stopped it. */
export type ToolStatus = "done" | "failed" | "invalid" | "stopped";

export type AgentStop = "max_steps" | "loop" | "user";

export type AgentEvent =
  /** A step is one reply of the model's, and the calls in it. */
  | { readonly type: "step.started"; readonly step: number; readonly max_steps: number }
  | {
    readonly type: "tool.started";
    readonly tool_id: string;
    /** That of the reply which made the call. */
    readonly call_id: string;
    readonly name: string;
    readonly arguments: Readonly<Record<string, unknown>>;
    /** The path, pattern or command, on one line. */
    readonly subject: string;
  }
  | {
    readonly type: "tool.completed";
    readonly tool_id: string;
    readonly name: string;
    readonly subject: string;
    readonly status: ToolStatus;
    /** A few words. */
    readonly summary: string;
    /** What the model is told. */
    readonly output: string;
    readonly duration_ms: number;
  }
  /** All that the agent's copy differs by, each time that changes. */
  | { readonly type: "agent.edited"; readonly files: readonly string[]; readonly patch: string }
  /** The model has been given a correction that the user typed. */
  | { readonly type: "agent.steered"; readonly text: string }
  /** The oldest steps have given way to one line for each call. */
  | { readonly type: "window.rebuilt"; readonly folded_steps: number; readonly kept_steps: number }
  /** The agent was stopped before it said that it was done. */
  | { readonly type: "agent.stopped"; readonly reason: AgentStop; readonly message: string };
