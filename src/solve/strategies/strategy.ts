// What a strategy is, and what it and the attempt loop tell each other.
import type { PreparedTask } from "../../context/prepared-task.ts";
import type { TaskContext } from "../../context/task-context.ts";
import type { AgentStop } from "../../core/agent-events.ts";
import type { RunContext } from "../../core/run-context.ts";
import type { AttemptOutcome, EditFormat } from "../../core/solve-events.ts";
import type { Steps } from "../../core/steps.ts";
import type { EditChanges, EditOutcome, EditScope } from "../../edits/types.ts";
import type { Reply } from "../../models/types.ts";
import type { RetrievalResult } from "../../retrieval/types.ts";
import type { OutsideTool } from "../../tools/tool.ts";
import type { Origin } from "../../tools/working-copy.ts";
import type { Baseline, Verdict } from "../../validation/types.ts";
import type { TaskModel } from "./task-model.ts";

/**
 * One way to get an edit out of a model. It leaves the workspace untouched, and the verdict to the loop. It is made
 * anew for each task, so it may remember its earlier attempts.
 */
export interface Strategy extends Partial<AsyncDisposable> {
  propose(attempt: Attempt): Promise<Proposal>;
  /** Whether it can edit any of these files, or with none named, anything shown. It can if this is absent. */
  reaches?(attempt: Attempt, files: readonly string[]): Promise<boolean>;
  /** Set where a plan is given to it whole, and not a step at a time. */
  readonly takesWholePlan?: boolean;
  /** How many replies with tools it has had. */
  readonly steps?: number;
  /** A patch that it has made so far, to keep if the run dies. */
  readonly draft?: string;
}

/** What a strategy needs to work in a copy of its own. */
export interface Means extends Pick<Origin, "fork" | "executorIn" | "timeoutSeconds" | "askUser"> {
  readonly maxSteps: number;
  readonly steps?: Steps;
  /** Tools beyond our own. */
  readonly tools?: readonly OutsideTool[];
}

/** All that a strategy knows when it asks the model for an edit. */
export interface Attempt extends Pick<PreparedTask, "size" | "allowance" | "projectNotes" | "notesFor"> {
  /** Those that apply as the attempt starts. */
  readonly notes: string;
  readonly run: RunContext;
  readonly model: TaskModel;
  /** Under its heading, ready for a prompt. */
  readonly task: string;
  readonly context: RetrievalResult;
  /** The user's own words, the files that they do not want shown, and what the index knows of tests. */
  readonly inquiry: Pick<
    TaskContext,
    "request" | "dropped" | "testsOf" | "knowledge" | "current" | "narrow" | "remark"
  >;
  readonly means: Means;
  /** The files and symbols that refinement has asked for. */
  readonly requested: ReadonlySet<string>;
  /** Under a plan, the files that it names for this step. */
  readonly planned?: readonly string[];
  readonly scope: EditScope;
  readonly baseline: Baseline;
  /** The attempts so far, in order. */
  readonly history: readonly PastAttempt[];
  /** How many of them came before the present candidate, or before the user last turned a patch down. */
  readonly round: number;
}

/** A strategy may add fields of its own, and finds them again in `PastAttempt.proposals`. */
export interface Proposal {
  /** Edits that have passed the guards of edits/, a request for context, or the reason for neither. */
  readonly outcome: EditOutcome | { readonly kind: "cut_off" };
  /** What it set out to change, for the user, where that is finer than files. */
  readonly changed?: readonly string[];
  /** Set where its edits stay in place for its next attempt, which may add the test that they lack. */
  readonly persists?: boolean;
  /** Set where it can make no further attempt at this candidate. */
  readonly isLast?: boolean;
  readonly stop?: AgentStop;
  /** Set where it tried on the way to change a test that was there. */
  readonly wasDeniedTestEdit?: boolean;
  /** The model's last words. */
  readonly message?: string;
}

export interface PastAttempt {
  readonly number: number;
  readonly format: EditFormat;
  /** One, or under a plan one for each step that was reached. */
  readonly proposals: readonly Proposal[];
  readonly outcome: AttemptOutcome;
  /** One line, for the user. */
  readonly detail: string;
  /** What went wrong, for the model. */
  readonly failure: string;
  /** Set where the reply's edits apply. */
  readonly tested?: TestedEdit;
}

export interface TestedEdit {
  readonly edit: EditChanges;
  readonly patch: string;
  readonly verdict: Verdict;
}

/** Set where a reply holds no whole answer to read edits from. */
export function withoutAnswer({ finish, isUnfinished }: Reply): Proposal["outcome"] | undefined {
  if (finish === "cut_off") return { kind: "cut_off" };
  if (isUnfinished) {
    return { kind: "malformed", feedback: "The reply ended while still reasoning. Think briefly, then answer." };
  }
}
