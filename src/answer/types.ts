import type { TaskOptions } from "../context/prepared-task.ts";
import type { Escalation } from "../core/recovery-events.ts";
import type { Usage } from "../models/types.ts";
import type { Span } from "../retrieval/types.ts";
import type { OutsideTool } from "../tools/tool.ts";

export interface AskOptions extends TaskOptions {
  readonly maxRefinementLoops?: number;
  /** `agent` gives the model tools and `pipeline` none. `auto` goes by the model. */
  readonly mode?: "auto" | "pipeline" | "agent";
  readonly maxSteps?: number;
  /** Tools beyond our own. */
  readonly tools?: readonly OutsideTool[];
}

export interface Source {
  readonly path: string;
  readonly spans: readonly Span[];
}

export interface Citation {
  /** As the answer spells it. */
  readonly text: string;
  readonly path: string;
  readonly span: Span;
  /** Whether the model was shown these lines. */
  readonly verified: boolean;
}

/** Printed as it is by `--format json`, so its keys are snake_case and never renamed. */
export interface AskResult {
  readonly task_id: string;
  readonly status: "answered" | "cut_off" | "unanswered" | "needs_input";
  /** In Markdown; "" without one. */
  readonly answer: string;
  /** All the lines that the model was shown. The files that it cites come first. */
  readonly sources: readonly Source[];
  readonly citations: readonly Citation[];
  readonly steps: number;
  readonly tokens: Usage;
  readonly questions: readonly string[];
  /** Set where the run ended for want of the user's answer. */
  readonly escalation: Escalation | null;
  /** Null when the question is answered. */
  readonly next_step: string | null;
}
