import type { BudgetConfig } from "../core/limits.ts";
import type { AttemptOutcome, EditFormat, SolveStatus } from "../core/solve-events.ts";
import type { Model, Usage } from "../models/types.ts";

export interface SolveOptions {
  readonly task: string;
  /** Open already; the caller closes it. */
  readonly model: Model;
  readonly budget: BudgetConfig;
  readonly maxAttempts: number;
  readonly maxRefinementLoops: number;
  /** A shell command, or null for `--no-test`. */
  readonly testCommand: string | null;
  /** `auto` if absent. */
  readonly editFormat?: EditFormat | "auto";
  readonly temperature?: number;
  readonly seed?: number;
  /** Passed on to retrieval. */
  readonly stages?: readonly string[];
  readonly files?: readonly string[];
  readonly symbols?: readonly string[];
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
  /** Without it, a patch that needs the user's word is kept and not applied. */
  readonly askUser?: AskUser;
}

/** Resolves to true for yes. */
export type AskUser = (question: ApplyQuestion) => Promise<boolean>;

export interface ApplyQuestion {
  readonly kind: "apply_patch";
  readonly status: "partial" | "unverified";
  /** The whole question, with its reason. */
  readonly message: string;
  readonly patch: string;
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
