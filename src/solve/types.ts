import type { TaskOptions } from "../context/prepared-task.ts";
import type { Escalation } from "../core/recovery-events.ts";
import type { SandboxReport } from "../core/sandbox-report.ts";
import type { AttemptOutcome, EditFormat, SolveStatus } from "../core/solve-events.ts";
import type { Usage } from "../models/types.ts";
import type { PlanResult } from "../planning/types.ts";
import type { ValidatorOptions } from "../validation/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { WorkspaceOptions } from "../workspace/types.ts";
import type { Means } from "./strategies/strategy.ts";

export type Mode = "pipeline" | "agent";

export interface SolveOptions extends TaskOptions, ValidatorOptions, WorkspaceOptions {
  readonly maxAttempts: number;
  readonly maxRefinementLoops: number;
  /** How many voters judge a plan first. Without it there is no plan. */
  readonly quorum?: number;
  /** A strategy's name, or `auto`, as when absent. */
  readonly editFormat?: EditFormat;
  /** `auto` when absent. */
  readonly mode?: "auto" | Mode;
  /** How many replies the agent gets for one candidate. */
  readonly maxSteps?: number;
  /** Tools for the agent beyond our own. */
  readonly tools?: Means["tools"];
  /** How many patches to make and compare, each with `maxAttempts` of its own. */
  readonly candidates?: number;
  /** Brings the index up to date. It waits until the test command is known to run. */
  readonly refreshIndex?: () => Promise<void>;
  /** Hears of the patch that the run ends with, applied or not. */
  readonly onPatch?: (changes: readonly FileChange[]) => void;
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
  /** `agent` if that made any of the attempts. */
  readonly mode: Mode;
  /** The agent's replies. */
  readonly steps: number;
  /** What the agent said last, which nothing has checked. */
  readonly message: string | null;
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
  /** One line on what shows the patch to work, and what a reviewer should still check. Null without a patch. */
  readonly proof: string | null;
  /** Where a patch that was not applied is kept. */
  readonly patch_path: string | null;
  /** The commit that `--commit` made. */
  readonly commit: string | null;
  /** What a reviewer should know of the patch: edited or new tests, inexact matches. */
  readonly flags: readonly string[];
  /** Test names, where the runner's output gives them. */
  readonly tests: {
    readonly fixed: readonly string[];
    readonly still_failing: readonly string[];
    /** Those that are no target, and fail with and without the patch. */
    readonly already_failing: readonly string[];
  };
  readonly sandbox: SandboxReport;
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
