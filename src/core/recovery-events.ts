export interface Subtask {
  readonly description: string;
  /** The files that it changes, which need not exist yet. */
  readonly files: readonly string[];
}

export type Lens = "completeness" | "feasibility" | "risk";

export type FailureCategory = "missing_context" | "bad_decomposition" | "unclear_task";

export interface Judgement {
  /** From 0 to 1. */
  readonly confidence: number;
  readonly reasoning: string;
  readonly missing_context: readonly string[];
  readonly failure_category: FailureCategory | null;
  readonly suggestions: readonly string[];
}

export interface Vote {
  /** From 1. */
  readonly voter: number;
  readonly model: string;
  readonly lens: Lens;
  /** Null when the voter abstained. */
  readonly judgement: Judgement | null;
  /** Why it abstained. */
  readonly abstention: string | null;
}

/** Its confidence is the mean of the voters that answered. */
export interface QuorumResult extends Judgement {
  readonly pass: boolean;
  readonly threshold: number;
  readonly answered: number;
  readonly votes: readonly Vote[];
}

/** One thing that a model lacks. */
export interface ContextRequest {
  readonly kind: "file" | "concept" | "example";
  /** A path or glob, or the words that name a concept or what to show in use. */
  readonly target: string;
  readonly priority: "high" | "medium" | "low";
  /** That the feedback asks for this, from 0 to 1. */
  readonly confidence: number;
  /** The part of the feedback that it comes from. */
  readonly quote: string;
}

export interface RequestOutcome extends ContextRequest {
  /** `explained`: a model's own words stand in for it, which does not count as recovered. */
  readonly status: "recovered" | "already_shown" | "explained" | "not_found" | "no_room" | "repeated" | "not_tried";
  readonly files: readonly string[];
  /** How it was met, or what was tried. */
  readonly detail: string;
}

export type RecoveryTrigger = "quorum" | "refinement" | "test_failure";

export type EscalationCause = "unclear_task" | "repeated_need" | "nothing_new" | "retries_used_up" | "gaps_used_up";

export interface Escalation {
  readonly cause: EscalationCause;
  /** One sentence on why the user is needed. */
  readonly message: string;
  readonly missing: readonly string[];
  readonly tried: readonly string[];
  /** Files that may hold what is missing, likeliest first. */
  readonly candidates: readonly string[];
  readonly questions: readonly string[];
}

export type PlanStatus = "passed" | "accepted" | "rejected" | "needs_input";

export type RecoveryEvent =
  | { readonly type: "plan.started"; readonly round: number }
  /** The subtasks are in the order in which to do them. */
  | { readonly type: "plan.proposed"; readonly round: number; readonly subtasks: readonly Subtask[] }
  | { readonly type: "quorum.started"; readonly round: number; readonly voters: number }
  | ({ readonly type: "quorum.voted"; readonly round: number } & Vote)
  | ({ readonly type: "quorum.completed"; readonly round: number } & QuorumResult)
  /** `accepted`: the quorum did not pass the plan, and the user chose to go on. */
  | { readonly type: "plan.completed"; readonly status: PlanStatus; readonly rounds: number }
  | ({ readonly type: "subtask.started"; readonly number: number; readonly total: number } & Subtask)
  | {
    readonly type: "recovery.started";
    readonly trigger: RecoveryTrigger;
    readonly round: number;
    readonly parser: "built-in" | "langextract";
    readonly requests: readonly ContextRequest[];
  }
  | {
    readonly type: "recovery.completed";
    readonly trigger: RecoveryTrigger;
    readonly round: number;
    /** Whether the context now shows something that was asked for and that it lacked. */
    readonly recovered: boolean;
    readonly requests: readonly RequestOutcome[];
    /** Why the user is needed, if so. */
    readonly escalation: EscalationCause | null;
    readonly tokens_added: number;
    /** Both without the time that a model took. */
    readonly parse_ms: number;
    readonly duration_ms: number;
  }
  | ({ readonly type: "escalation.raised"; readonly trigger: RecoveryTrigger } & Escalation)
  /** `unanswered`: there was nobody to ask. */
  | { readonly type: "escalation.settled"; readonly action: "files" | "answer" | "continue" | "stop" | "unanswered" };
