import { join } from "node:path";
import { ifExists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import type { RunContext } from "../core/run-context.ts";
import type { FileChange } from "./file-change.ts";
import {
  changeOf,
  encode,
  type FileStep,
  holds,
  parseRecord,
  recordChanges,
  recordSteps,
  removeEmptyFolders,
  reverseStep,
} from "./file-step.ts";
import { findConflicts, lockCheckout, makeFinal, writeProvisionally } from "./journal.ts";
import { formatPatch, keepPatch } from "./patch.ts";
import type { ApplyResult, UndoResult } from "./types.ts";

const UNDO_FOLDER = `${STATE_FOLDER}/undo`;

/** Writes all the changes or none, and only over the very bytes that they were made for. */
export async function applyToCheckout(run: RunContext, changes: readonly FileChange[]): Promise<ApplyResult> {
  using _lock = await lockCheckout(run);
  const record = await recordChanges(run.repo, run.taskId, changes);
  const paths = await findConflicts(run.repo, record);
  if (paths.length > 0) return { kind: "conflict", paths };
  // The undo record is one more step, so it exists exactly when the changes do.
  const undoPath = `${UNDO_FOLDER}/${await lastUndoNumber(run.repo) + 1}.json`;
  await commitSteps(run, [...record.steps, { path: undoPath, after: encode(JSON.stringify(record)), mode: 0o600 }]);
  return { kind: "applied" };
}

/** Reverses the newest result that is still applied, under the same rule. Repeat it to go further back. */
export async function undoLast(run: RunContext): Promise<UndoResult> {
  using _lock = await lockCheckout(run);
  const number = await lastUndoNumber(run.repo);
  if (number === 0) return { kind: "nothing" };
  const undoPath = `${UNDO_FOLDER}/${number}.json`;
  const text = await Deno.readTextFile(join(run.repo, undoPath));
  const { task_id: taskId, steps, folders } = parseRecord(text, join(run.repo, undoPath));
  const pending: FileStep[] = [];
  // A file that the user has put back already is no obstacle.
  for (const step of steps) if (!await holds(run.repo, step.path, step.before)) pending.push(reverseStep(step));
  const paths = await findConflicts(run.repo, await recordSteps(run.repo, taskId, pending));
  if (paths.length > 0) {
    const patchPath = await keepPatch(run, formatPatch(run.repo, pending.map(changeOf)));
    return { kind: "conflict", paths, taskId, patchPath };
  }
  await commitSteps(run, [...pending, { path: undoPath, before: encode(text), mode: 0o600 }]);
  await removeEmptyFolders(run.repo, folders);
  return { kind: "undone", taskId, files: steps.map(({ path }) => path) };
}

async function commitSteps(run: RunContext, steps: readonly FileStep[]): Promise<void> {
  await writeProvisionally(run.repo, await recordSteps(run.repo, run.taskId, steps));
  await makeFinal(run.repo);
}

async function lastUndoNumber(repo: string): Promise<number> {
  const entries = await ifExists(Array.fromAsync(Deno.readDir(join(repo, UNDO_FOLDER)))) ?? [];
  return entries.reduce((last, { name }) => Math.max(last, Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
}
