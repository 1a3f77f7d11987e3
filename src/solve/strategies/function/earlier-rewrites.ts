// What this strategy wrote in earlier attempts.
import type { DefinitionRewrite, EditChanges } from "../../../edits/types.ts";
import { bestAttempt } from "../best-attempt.ts";
import { failedOwnTest, isGood } from "../past-attempts.ts";
import type { PastAttempt, Proposal } from "../strategy.ts";
import type { SourceDefinition } from "./opening.ts";

interface RewriteProposal extends Proposal {
  readonly written: readonly DefinitionRewrite[];
  /** Those of an earlier, partial success that it builds on. */
  readonly kept: readonly DefinitionRewrite[];
  /** The files that it holds as text. */
  readonly files?: EditChanges;
}

export function proposalOf(
  outcome: Proposal["outcome"],
  written: readonly DefinitionRewrite[],
  kept: readonly DefinitionRewrite[] = [],
): RewriteProposal {
  return { outcome, changed: written.map(({ path, qualifiedName }) => `${qualifiedName} in ${path}`), written, kept };
}

/** The best attempt that fixed some targets, on which later ones build. */
export function partialSuccess(history: readonly PastAttempt[]): PastAttempt | undefined {
  return bestAttempt(history.filter((past) => past.outcome === "partial" && proposalsIn(past).length > 0));
}

/** Every definition that the edit of that partial success holds. */
export function settledRewrites(history: readonly PastAttempt[]): DefinitionRewrite[] {
  const base = partialSuccess(history);
  return base ? proposalsIn(base).flatMap(({ kept, written }) => [...kept, ...written]) : [];
}

export function settledFiles(history: readonly PastAttempt[]): EditChanges | undefined {
  const base = partialSuccess(history);
  return base && proposalsIn(base)[0].files;
}

/** The attempts that wrote this definition anew, in vain. */
export function triesOf(target: SourceDefinition, history: readonly PastAttempt[]): PastAttempt[] {
  return history.filter((past) => !isGood(past) && !failedOwnTest(past))
    .filter((past) => proposalsIn(past).some(({ written }) => written.some((one) => isOf(target, one))));
}

export function isOf({ path, definition }: SourceDefinition, rewrite: DefinitionRewrite): boolean {
  return rewrite.path === path && rewrite.startLine === definition.startLine;
}

/** Every attempt at several steps starts from the user's files, so none builds on the rewrites of a partial success. */
function proposalsIn({ outcome, proposals }: PastAttempt): RewriteProposal[] {
  if (outcome === "partial" && proposals.length > 1) return [];
  return proposals.filter((proposal): proposal is RewriteProposal => "written" in proposal);
}
