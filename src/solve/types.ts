import type { PlanResult, RecoverySettings } from "../context/recovery/types.ts";
import type { AskUser } from "../core/ask-user.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { Escalation } from "../core/recovery-events.ts";
import type { AttemptOutcome, EditFormat, SolveStatus } from "../core/solve-events.ts";
import type { Steps } from "../core/steps.ts";
import type { Model, Usage } from "../models/types.ts";

/** What `plan` and `solve` both take. */
export interface TaskOptions {
  readonly task: string;
  /** The user's answers to an earlier run's questions. */
  readonly answers?: readonly string[];
  /** Open already, like the voters' models; the caller closes them. */
  readonly model: Model;
  readonly voterModels?: readonly Model[];
  readonly budget: BudgetConfig;
  readonly temperature?: number;
  readonly seed?: number;
  /** Passed on to retrieval. */
  readonly stages?: readonly string[];
  readonly files?: readonly string[];
  readonly symbols?: readonly string[];
  readonly recovery?: RecoverySettings;
  readonly askUser?: AskUser;
  /** The run, and the one that the models were opened with, must come from its `attach`. */
  readonly steps?: Steps;
}

export interface SolveOptions extends TaskOptions {
  readonly maxAttempts: number;
  readonly maxRefinementLoops: number;
  /** A shell command, or null for `--no-test`. */
  readonly testCommand: string | null;
  /** How many voters judge a plan first. Without it there is no plan. */
  readonly quorum?: number;
  /** `auto` if absent. */
  readonly editFormat?: EditFormat | "auto";
  readonly targetTests?: readonly string[];
  readonly testTimeoutSeconds?: number;
  readonly setupCommand?: string;
  readonly lintCommand?: string;
  readonly testWrapper?: string;
  /** Ignored paths that the workspace needs besides the usual dependency folders. */
  readonly copyIgnored?: readonly string[];
  readonly inPlace?: boolean;
  /** Where copies of the repository are kept; by default in the user's cache. */
  readonly workspaceHome?: string;
  readonly allowTestEdits?: boolean;
  readonly requireFix?: boolean;
  readonly dryRun?: boolean;
  readonly commit?: boolean;
}

/** Printed as it is by `--format json`, so its keys are snake_case and never renamed. */
export interface SolveResult {
  readonly task_id: string;
  readonly status: SolveStatus;
  readonly applied: boolean;
  readonly attempts: number;
  readonly files: readonly string[];
  /** "" when the run ends without one. */
  readonly patch: string;
  readonly tokens: Usage;
  readonly questions: readonly string[];
  /** Set where the run ended for want of the user's answer. */
  readonly escalation: Escalation | null;
  /** Set under `--quorum`. */
  readonly plan: PlanResult | null;
  /** One sentence on why the run has this status. */
  readonly summary: string;
  /** Where a patch that was not applied is kept. */
  readonly patch_path: string | null;
  /** The commit that `--commit` made. */
  readonly commit: string | null;
  /** What a reviewer should know of the patch: edited or new tests, inexact matches. */
  readonly flags: readonly string[];
  /** Test names, where the runner's output gives them. */
  readonly tests: { readonly fixed: readonly string[]; readonly still_failing: readonly string[] };
  readonly tried: readonly TriedAttempt[];
  /** Null when the work is done. */
  readonly next_step: string | null;
}

export interface TriedAttempt {
  readonly attempt: number;
  readonly format: EditFormat;
  /** The definitions or files that the reply changed. */
  readonly changed: readonly string[];
  readonly outcome: AttemptOutcome;
  /** One line. */
  readonly detail: string;
}
