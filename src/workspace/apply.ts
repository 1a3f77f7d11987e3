import { join } from "node:path";
import { STATE_FOLDER } from "../core/locations.ts";
import type { RunContext } from "../core/run-context.ts";
import type { FileChange } from "./file-change.ts";
import { changeOf, encode, findConflicts, removeEmptyFolders, reverseStep, stepsFor } from "./file-step.ts";
import { lockCheckout, parseRecord, recordSteps, writeFinally } from "./journal.ts";
import { namesIn } from "./leftovers.ts";
import { formatPatch, keepPatch } from "./patch.ts";
import type { ApplyResult, UndoResult } from "./types.ts";

const UNDO_FOLDER = `${STATE_FOLDER}/undo`;

/** Writes all the changes or none, and only over the very bytes that they were made for. */
export async function applyToCheckout(run: RunContext, changes: readonly FileChange[]): Promise<ApplyResult> {
  using _lock = await lockCheckout(run);
  const steps = await stepsFor(run.repo, changes);
  const paths = await findConflicts(run.repo, steps);
  if (paths.length > 0) return { kind: "conflict", paths };
  // The undo record is one more step, so it exists exactly when the changes do.
  const undoPath = `${UNDO_FOLDER}/${lastUndoNumber(run.repo) + 1}.json`;
  const record = JSON.stringify(await recordSteps(run, steps));
  await writeFinally(run, [...steps, { path: undoPath, after: encode(record), mode: 0o600 }]);
  return { kind: "applied" };
}

/** Reverses the newest result that is still applied, under the same rule. Repeat it to go further back. */
export async function undoLast(run: RunContext): Promise<UndoResult> {
  using _lock = await lockCheckout(run);
  const number = lastUndoNumber(run.repo);
  if (number === 0) return { kind: "nothing" };
  const undoPath = `${UNDO_FOLDER}/${number}.json`;
  const text = await Deno.readTextFile(join(run.repo, undoPath));
  const { task_id: taskId, steps, folders } = parseRecord(text, join(run.repo, undoPath));
  // A file that the user has put back already is no obstacle.
  const changed = await findConflicts(run.repo, steps);
  const pending = steps.filter(({ path }) => changed.includes(path)).map(reverseStep);
  const paths = await findConflicts(run.repo, pending);
  if (paths.length > 0) {
    const patchPath = await keepPatch(run, formatPatch(run.repo, pending.map(changeOf)));
    return { kind: "conflict", paths, taskId, patchPath };
  }
  await writeFinally(run, [...pending, { path: undoPath, before: encode(text), mode: 0o600 }]);
  await removeEmptyFolders(run.repo, folders);
  return { kind: "undone", taskId, files: steps.map(({ path }) => path) };
}

function lastUndoNumber(repo: string): number {
  const names = namesIn(join(repo, UNDO_FOLDER));
  return names.reduce((last, name) => Math.max(last, Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
}
