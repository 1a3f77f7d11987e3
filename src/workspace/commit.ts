import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { exists } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { plainLine } from "../exec/lines.ts";
import { commitPaths, type CommitResult, isCommitted } from "../git/commit.ts";
import { describeMove, gitFolder, moveSince, type Position, readPosition } from "../git/position.ts";
import type { FileChange } from "./file-change.ts";

/** An editor that refreshes git's index holds its lock for a moment. */
const LOCK_WAIT = { tries: 20, ms: 50 } as const;

/** Commits changes that have been applied, and nothing of the user's with them. */
export async function commitChanges(
  run: RunContext,
  changes: readonly FileChange[],
  message: string,
  madeFor?: Position,
): Promise<CommitResult> {
  const obstacle = await obstacleIn(run.repo, madeFor);
  if (obstacle) return { kind: "refused", reason: obstacle };
  for (const { path, before } of changes) {
    if (!await isCommitted(run.repo, path, before)) {
      return { kind: "refused", reason: `${path} also holds uncommitted work of yours, which would be committed too.` };
    }
  }
  const added = changes.filter(({ before }) => !before).map(({ path }) => path);
  const result = await commitPaths(run.repo, message, changes.map(({ path }) => path), added);
  if (result.kind === "committed") return result;
  return { ...result, reason: result.reason.split("\n").map(plainLine).join("\n") };
}

/** Why git is in no state for a commit, as the end of a sentence. */
export async function obstacleIn(repo: string, madeFor: Position | undefined): Promise<string | undefined> {
  const lock = join(await gitFolder(repo), "index.lock");
  for (let tries = 0; await exists(lock); tries++) {
    if (tries === LOCK_WAIT.tries) return `another git command is running, or one has left ${lock} behind.`;
    await sleep(LOCK_WAIT.ms);
  }
  const position = await readPosition(repo);
  // A commit would become part of it.
  if (position.operation) return `${describeMove({ kind: "operation", to: position.operation })}.`;
  const move = madeFor && await moveSince(repo, madeFor, position);
  return move && `${describeMove(move)}.`;
}
