// Applying a patch that an earlier turn kept.
import { join } from "node:path";
import { StateError, UsageError } from "../../core/errors.ts";
import { exists } from "../../core/files.ts";
import { shortId, some } from "../../core/format.ts";
import { stateDir } from "../../core/locations.ts";
import { describeMove, type Position, readPosition } from "../../git/position.ts";
import { fatesOf, placesIn, statesOf } from "../../threads/file-states.ts";
import { listThreads } from "../../threads/find.ts";
import { ThreadLog } from "../../threads/log.ts";
import type { Turn } from "../../threads/types.ts";
import { applyToCheckout } from "../../workspace/apply.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import { formatPatch } from "../../workspace/patch.ts";
import { changesIn } from "../../workspace/read-patch.ts";
import type { ProjectCall } from "../call.ts";
import { loggedRun } from "../logged-run.ts";

export interface KeptPatch {
  readonly turn: Turn;
  readonly threadId: string;
  /** What it would change in the files as they are now. */
  readonly changes: readonly FileChange[];
  readonly patch: string;
  /** Set where the files are not those that it was made and tested for. */
  readonly isOutdated: boolean;
  readonly position: Position;
}

const THREADS_SEARCHED = 50;

/** That of the run whose id starts with `runId`; else the latest of this thread, or of any. */
export async function keptPatch({ repo }: ProjectCall, threadId?: string, runId: string = ""): Promise<KeptPatch> {
  const threads = await listThreads(repo, runId ? Infinity : THREADS_SEARCHED);
  const own = threads.filter(({ thread_id }) => thread_id === threadId);
  for (const { thread_id, turns } of runId || own.length === 0 ? threads : own) {
    const fates = fatesOf(repo, turns);
    for (const turn of turns.toReversed()) {
      const file = join(stateDir(repo), "patches", `${turn.task_id}.patch`);
      const isWanted = turn.task_id.startsWith(runId.toLowerCase()) && fates.get(turn)?.state !== "in place";
      if (isWanted && await exists(file)) return { turn, threadId: thread_id, ...await read(repo, turn, file) };
    }
  }
  throw new UsageError(runId ? `No run ${runId} has a patch waiting.` : "There is no kept patch to apply.", {
    hint: "A patch is kept when it is saved at the review, or fails its tests. `cra runs` shows the ids of other runs.",
  });
}

/** Writes it as its own run would have, so that undo reverses it, and tells the thread. */
export function applyKept(call: ProjectCall, kept: KeptPatch, threadId: string): Promise<void> {
  const { turn, changes, position } = kept;
  const outcome = (): object => ({ applied: turn.task_id, files: changes.map(({ path }) => path) });
  return loggedRun(call, { command: "apply", outcome }, async (run) => {
    // Another thread's patch becomes a turn of this one.
    const isOwn = kept.threadId === threadId;
    const task_id = isOwn ? turn.task_id : run.taskId;
    const result = await applyToCheckout({ ...run, taskId: task_id }, changes, position);
    if (result.kind !== "applied") {
      const why = result.kind === "moved"
        ? describeMove(result.move)
        : `${some(result.paths)} ${
          result.kind === "conflict" ? "changed meanwhile" : "is tracked but not checked out"
        }`;
      throw new StateError(`Nothing was written: ${why}.`, { hint: "Look over `git status`, and apply it again." });
    }
    const log = new ThreadLog(run.repo, threadId);
    const ended = { status: "unverified", reply: "", ...turn.ended, applied: true, files: statesOf(changes) };
    try {
      if (!isOwn) {
        await log.append({ type: "asked", task_id, kind: "solve", text: turn.text, at: new Date().toISOString() });
      }
      await log.append({ ...ended, places: await placesIn(changes), type: "ended", task_id });
    } catch {
      run.emit({ type: "warning", message: "The patch is applied, but the thread could not be told." });
    }
  });
}

async function read(repo: string, turn: Turn, file: string): Promise<Omit<KeptPatch, "turn" | "threadId">> {
  const position = await readPosition(repo);
  const refuse = (why: string, hint: string): StateError =>
    new StateError(`The patch of run ${shortId(turn.task_id)} cannot be applied: ${why}.`, { hint });
  if (position.operation) {
    throw refuse(describeMove({ kind: "operation", to: position.operation }), "Finish or abort it first.");
  }
  const changes = await changesIn(repo, await Deno.readFile(file));
  if ("reason" in changes) throw refuse(changes.reason, `Give the task again, or merge ${file} by hand.`);
  const now = statesOf(changes);
  const isOutdated = Object.entries(turn.ended?.files ?? {}).some(([path, [before]]) => now[path]?.[0] !== before);
  return { changes, patch: formatPatch(repo, changes), isOutdated, position };
}
