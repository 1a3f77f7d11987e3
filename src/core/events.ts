import type { AgentEvent } from "./agent-events.ts";
import type { ComponentName, Pruned } from "./budget.ts";
import type { ModelEvent } from "./model-events.ts";
import type { RecoveryEvent } from "./recovery-events.ts";
import type { SolveEvent } from "./solve-events.ts";
import type { ThreadEvent } from "./thread-events.ts";
import type { ValidationEvent } from "./validation-events.ts";

export interface SkippedFile {
  readonly path: string;
  readonly reason: string;
}

export interface IndexSummary {
  /** Files in the index after this run. */
  readonly files: number;
  /** Files whose content was new to the index, and so was parsed. */
  readonly parsed: number;
  /** Files added or changed since the last run, parsed or known by content. */
  readonly changed: number;
  readonly removed: number;
  readonly definitions: number;
  readonly imports: { readonly resolved: number; readonly external: number; readonly unresolved: number };
  readonly commits: number;
  readonly skipped: readonly SkippedFile[];
  readonly duration_ms: number;
}

export interface EnrichSummary {
  /** Files described from their code in this run. */
  readonly described: number;
  /** Model summaries: written to raw in this run, found there already, and unusable. */
  readonly generated: number;
  readonly resumed: number;
  readonly failed: number;
  readonly promoted: number;
  readonly rejected: readonly SkippedFile[];
  /** Promoted summaries that are too old or whose file has changed. */
  readonly stale: number;
  readonly duration_ms: number;
}

export type Tier = "primary" | "supporting" | "type_context";

export interface RetrievalDecision {
  readonly stage: string;
  readonly path: string;
  readonly tier: Tier | "excluded";
  readonly reason: string;
}

/** Where one prompt's tokens go. */
export interface PromptBudget {
  /** The most that the prompt and its reply hold together. */
  readonly window: number;
  readonly reserved_output: number;
  /** The final text, to the model. It exceeds the sum of the components by the chat template. */
  readonly total: number;
  /** `steps` are the replies and the answers of tools in an agent's prompt, whose `instructions` include the tools. */
  readonly components: Readonly<Record<ComponentName, number>> & { readonly steps?: number };
  /** The `sources` component, divided. */
  readonly sources: Readonly<Record<Tier, number>>;
  readonly pruned: readonly Pruned[];
}

/** Event fields are public through `--format jsonl` and stored in raw, so they are snake_case and never renamed. */
export type CraEvent =
  | { readonly type: "warning"; readonly message: string }
  /** Something to know that is no cause for concern. */
  | { readonly type: "notice"; readonly message: string }
  | {
    readonly type: "progress";
    readonly label: string;
    readonly done: number;
    readonly total: number;
    readonly unit: "files" | "bytes";
    readonly remaining_ms?: number;
  }
  | { readonly type: "index.completed"; readonly summary: IndexSummary }
  | { readonly type: "enrich.completed"; readonly summary: EnrichSummary }
  | { readonly type: "stage.started"; readonly stage: string }
  | {
    readonly type: "stage.completed";
    readonly stage: string;
    readonly files_in: number;
    readonly files_out: number;
    readonly duration_ms: number;
  }
  | {
    readonly type: "retrieval.completed";
    readonly task: string;
    readonly used: number;
    readonly available: number;
    /** The estimated probability that the first file of the ranking is one to change. */
    readonly confidence: number;
    /** Whether so little ties the task to the code that the ranking is a guess. */
    readonly weak: boolean;
    /** Whether the context holds a map of the repository. */
    readonly map: boolean;
    readonly decisions: readonly RetrievalDecision[];
  }
  /** Comes just before the `model.started` of its prompt. */
  | ({ readonly type: "prompt.fitted"; readonly call_id: string; readonly purpose: string } & PromptBudget)
  | AgentEvent
  | ModelEvent
  | RecoveryEvent
  | SolveEvent
  | ThreadEvent
  | ValidationEvent;

export type EventOf<Type extends CraEvent["type"]> = Extract<CraEvent, { type: Type }>;

export type Emit = (event: CraEvent) => void;
