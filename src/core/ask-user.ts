import type { Tier } from "./events.ts";
import type { Escalation } from "./recovery-events.ts";

/** What the engine may ask. A front end implements the questions that it wants, and the others are never put. */
export interface AskUser {
  /** True applies it. Unasked, the patch is kept and not applied. */
  applyPatch?(question: ApplyQuestion): Promise<boolean>;
  /** Unasked, the run ends as `needs_input`. */
  escalate?(escalation: Escalation): Promise<EscalationAnswer>;
  /** Put before any token is spent, and again after each change. */
  reviewContext?(review: ContextReview): Promise<ContextAnswer>;
  /** Put for each patch that could be applied, in place of `applyPatch`. */
  reviewPatch?(review: PatchReview): Promise<PatchAnswer>;
  /** Put for each command of the model's where no sandbox can confine it. Unasked, it is refused. */
  runCommand?(question: { readonly command: string; readonly reason: string }): Promise<boolean>;
  /** Put once the user has stopped a step of the agent's. Unasked, the agent goes on. */
  afterStop?(): Promise<StopAnswer>;
}

export type StopAnswer =
  | { readonly action: "correct"; readonly text: string }
  | { readonly action: "continue" }
  /** What the agent has changed so far is tested, and the run ends. */
  | { readonly action: "finish" };

export interface ApplyQuestion {
  readonly status: "partial" | "unverified";
  /** The whole question, with its reason. */
  readonly message: string;
  readonly patch: string;
}

export type EscalationAnswer =
  /** Paths in the repository. */
  | { readonly action: "files"; readonly files: readonly string[] }
  | { readonly action: "answer"; readonly text: string }
  | { readonly action: "continue" }
  | { readonly action: "stop" };

export interface ReviewedFile {
  readonly path: string;
  readonly tier: Tier;
  readonly tokens: number;
  readonly reason: string;
  readonly pinned: boolean;
}

export interface ContextReview {
  readonly files: readonly ReviewedFile[];
  /** Ranked files that are not shown, best first. */
  readonly candidates: readonly { readonly path: string; readonly reason: string }[];
  readonly dropped: readonly string[];
  /** As `weak` and `map` of the event `retrieval.completed`. */
  readonly isWeak?: boolean;
  readonly hasMap?: boolean;
  /** The tokens that the sources take, and may take. */
  readonly used: number;
  readonly available: number;
  /** The tokens of the other parts that every prompt has. */
  readonly setAside: { readonly instructions: number; readonly task: number; readonly notes: number };
  /** The most that a prompt and its reply hold together. */
  readonly contextWindow: number;
  readonly reservedTokens: number;
  /** What could not be done of the last change, such as a path that the index lacks. */
  readonly problems: readonly string[];
}

export type ContextAnswer =
  | { readonly action: "continue" }
  /** Adds to the earlier changes. `pin` also adds a file that is not shown, or brings back a dropped one. */
  | {
    readonly action: "change";
    readonly pin?: readonly string[];
    readonly unpin?: readonly string[];
    readonly drop?: readonly string[];
  };

export interface PatchReview {
  readonly status: "solved" | "no_regression" | "partial" | "unverified";
  /** One sentence on what the tests showed. */
  readonly summary: string;
  /** One line on what shows the patch to work, and what to check still. */
  readonly proof?: string;
  readonly patch: string;
  readonly files: readonly string[];
  readonly tests: { readonly fixed: readonly string[]; readonly stillFailing: readonly string[] };
  /** What the last test run printed. */
  readonly output: string;
  /** Edited or new tests, inexact matches. */
  readonly flags: readonly string[];
}

export type PatchAnswer =
  | { readonly action: "apply" }
  /** Keeps the patch in a file and changes nothing. */
  | { readonly action: "save" }
  /** The remark goes to the model, which gets new attempts. Without one the run ends, as for `save`. */
  | { readonly action: "reject"; readonly remark: string };
