// Where a checkout stands, and whether it has moved from where a result was made.
import { join } from "node:path";
import { exists } from "../core/files.ts";
import { headCommit, objectAt } from "./repository.ts";
import { git, tryGit } from "./run.ts";

/** What git leaves in its folder while each of these waits for the user. The first that fits names it. */
const OPERATIONS = {
  "git am": "rebase-apply/applying",
  "rebase": "rebase-merge rebase-apply",
  "merge": "MERGE_HEAD",
  "revert": "REVERT_HEAD",
  "cherry-pick": "CHERRY_PICK_HEAD sequencer",
  "bisect": "BISECT_LOG",
} as const;

export type Operation = keyof typeof OPERATIONS;

/** Undo records hold it. */
export interface Position {
  /** Absent where HEAD is detached. */
  readonly branch?: string;
  /** Absent before the first commit. */
  readonly commit?: string;
  readonly operation?: Operation;
}

export type Move =
  | { readonly kind: "operation"; readonly from?: Operation; readonly to?: Operation }
  | { readonly kind: "branch"; readonly from: Position; readonly to: Position }
  /** The branch no longer holds the commit. */
  | { readonly kind: "history"; readonly from: Position };

export async function readPosition(repo: string): Promise<Position> {
  const [folder, head, commit] = await Promise.all([
    gitFolder(repo),
    tryGit(repo, ["symbolic-ref", "--quiet", "HEAD"]),
    headCommit(repo),
  ]);
  const branch = new TextDecoder().decode(head.stdout).trim().replace(/^refs\/heads\//, "") || undefined;
  for (const [operation, marks] of Object.entries(OPERATIONS) as [Operation, string][]) {
    for (const mark of marks.split(" ")) if (await exists(join(folder, mark))) return { branch, commit, operation };
  }
  return { branch, commit };
}

/** Commits on top are no move, nor is a commit that was only reworded. */
export async function moveSince(repo: string, from: Position, to: Position): Promise<Move | undefined> {
  if (from.operation !== to.operation) return { kind: "operation", from: from.operation, to: to.operation };
  if (from.branch !== to.branch) return { kind: "branch", from, to };
  if (!from.commit || from.commit === to.commit) return undefined;
  if (to.commit && (await tryGit(repo, ["merge-base", "--is-ancestor", from.commit, to.commit])).code === 0) {
    return undefined;
  }
  if (to.branch === undefined) return { kind: "branch", from, to };
  const [before, after] = await Promise.all([from.commit, "HEAD"].map((commit) => objectAt(repo, `${commit}^{tree}`)));
  return before !== undefined && before === after ? undefined : { kind: "history", from };
}

/** A clause, for a sentence that says what was therefore not done. */
export function describeMove(move: Move): string {
  if (move.kind === "operation") return move.to ? `a ${move.to} is under way` : `the ${move.from} has ended`;
  if (move.kind === "branch") return `the checkout has moved from ${nameOf(move.from)} to ${nameOf(move.to)}`;
  return `${nameOf(move.from)} has been reset or rebased`;
}

export function nameOf({ branch, commit }: Position): string {
  return branch === undefined ? `the commit ${commit?.slice(0, 8)}` : `the branch ${branch}`;
}

/** That of this work tree, which a linked one has to itself. */
export async function gitFolder(repo: string): Promise<string> {
  return (await git(repo, ["rev-parse", "--absolute-git-dir"])).replace(/\r?\n$/, "");
}
