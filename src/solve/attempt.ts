// What the loop and the two edit formats tell each other.
import type { PromptRoom } from "../context/allowance.ts";
import type { ModelSize } from "../context/model-size.ts";
import type { RunContext } from "../core/run-context.ts";
import type { AttemptOutcome, EditFormat } from "../core/solve-events.ts";
import type { DefinitionRewrite, EditChanges, EditOutcome, EditScope } from "../edits/types.ts";
import type { RetrievalResult } from "../retrieval/types.ts";
import type { Baseline, Verdict } from "../validation/types.ts";
import type { Conversation } from "./conversation.ts";

/** All that a format knows when it asks the model for an edit. */
export interface Brief {
  readonly run: RunContext;
  readonly conversation: Conversation;
  readonly size: ModelSize;
  readonly room: PromptRoom;
  /** Each under its heading, ready for a prompt. */
  readonly task: string;
  readonly notes: string;
  readonly context: RetrievalResult;
  /** The files and symbols that refinement has asked for. */
  readonly requested: ReadonlySet<string>;
  readonly scope: EditScope;
  readonly baseline: Baseline;
  /** The attempts so far, in order. */
  readonly history: readonly Attempt[];
}

export interface Proposal {
  readonly outcome: EditOutcome | { readonly kind: "cut_off" };
  /** Under the `function` format: the definitions written in this attempt. */
  readonly written?: readonly DefinitionRewrite[];
  /** Under the `function` format: those of an earlier, partial success that it builds on. */
  readonly kept?: readonly DefinitionRewrite[];
}

export interface Attempt extends Omit<Proposal, "outcome"> {
  readonly number: number;
  readonly format: EditFormat;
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

const WORTH: Readonly<Partial<Record<AttemptOutcome, number>>> = {
  solved: 4,
  no_regression: 3,
  partial: 2,
  unverified: 1,
  failed: 0,
};

/** The attempt with the best verdict, and of those the first that fixes most. */
export function bestAttempt(history: readonly Attempt[]): Attempt | undefined {
  const fixed = ({ tested }: Attempt): number => tested?.verdict.fixed.length ?? 0;
  return history
    .filter(({ outcome }) => outcome in WORTH)
    .toSorted((a, b) => WORTH[b.outcome]! - WORTH[a.outcome]! || fixed(b) - fixed(a))[0];
}

/** The best attempt of the `function` format that fixed some targets, on which later ones build. */
export function partialSuccess(history: readonly Attempt[]): Attempt | undefined {
  return bestAttempt(history.filter(({ outcome, written }) => outcome === "partial" && written));
}

/** Every definition that an attempt's edit holds. */
export function rewritesOf(attempt: Attempt | undefined): DefinitionRewrite[] {
  return [...attempt?.kept ?? [], ...attempt?.written ?? []];
}
