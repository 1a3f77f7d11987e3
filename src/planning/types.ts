import type { Escalation, PlanStatus, QuorumResult, Subtask } from "../core/recovery-events.ts";
import type { Usage } from "../models/types.ts";

/** Printed as it is by `cra plan --format json`, so its keys are snake_case and never renamed. */
export interface PlanResult extends Omit<QuorumResult, "answered"> {
  readonly task_id: string;
  readonly status: PlanStatus;
  /** In the order in which to do them. */
  readonly subtasks: readonly Subtask[];
  /** How many plans were judged. */
  readonly rounds: number;
  /** The files that recovery added to the context. */
  readonly recovered_files: readonly string[];
  readonly open_gaps: readonly string[];
  readonly questions: readonly string[];
  /** Set where the run ended for want of the user's answer. */
  readonly escalation: Escalation | null;
  readonly tokens: Usage;
}
