import { join } from "node:path";
import { STATE_FOLDER } from "../core/locations.ts";
import type { RunContext } from "../core/run-context.ts";
import { type Move, moveSince, type Position, readPosition } from "../git/position.ts";
import { objectAt } from "../git/repository.ts";
import { firstHolding, listBranches, listStashes, listTracked } from "../git/tracked.ts";
import {
  changeOf,
  decode,
  encode,
  type FileStep,
  findConflicts,
  removeEmptyFolders,
  reverseStep,
} from "./file-step.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { lockCheckout, parseRecord, type StepRecord, writeFinally } from "./journal.ts";
import { namesIn } from "./leftovers.ts";
import { formatPatch, keepPatch } from "./patch.ts";
import type { UndoObstacle, UndoResult } from "./types.ts";

const UNDO_FOLDER = `${STATE_FOLDER}/undo`;

export function nextUndoPath(repo: string): string {
  return `${UNDO_FOLDER}/${lastUndoNumber(repo) + 1}.json`;
}

/** Reverses the newest result that is still applied, all or none. Repeat it to go further back. */
export async function undoLast(run: RunContext): Promise<UndoResult> {
  using _lock = await lockCheckout(run);
  const number = lastUndoNumber(run.repo);
  if (number === 0) return { kind: "nothing" };
  const undoPath = `${UNDO_FOLDER}/${number}.json`;
  const recordPath = join(run.repo, undoPath);
  const text = await Deno.readTextFile(recordPath);
  const record = parseRecord(text, recordPath);
  const { task_id: taskId, steps, folders } = record;
  // A file that the user has put back already is no obstacle.
  const changed = await findConflicts(run.repo, steps);
  const pending = steps.filter(({ path }) => changed.includes(path)).map(reverseStep);
  const paths = await findConflicts(run.repo, pending);
  const putBack = steps.filter(({ path }) => !changed.includes(path));
  const obstacle = await obstacleTo(run.repo, record, putBack, paths.length + putBack.length === 0);
  if (obstacle) return { ...obstacle, taskId, recordPath };
  if (paths.length > 0) {
    const patchPath = await keepPatch(run, formatPatch(run.repo, pending.map(changeOf)));
    return { kind: "conflict", paths, taskId, patchPath };
  }
  await writeFinally(run, [...pending, { path: undoPath, before: encode(text), mode: 0o600 }]);
  await removeEmptyFolders(run.repo, folders);
  return { kind: "undone", taskId, files: steps.map(({ path }) => path) };
}

/** Files also look put back where git only keeps the result out of sight, and its record must then stay. */
async function obstacleTo(
  repo: string,
  { position, steps }: StepRecord,
  putBack: readonly FileStep[],
  isWhole: boolean,
): Promise<UndoObstacle | undefined> {
  const move = await moveFrom(repo, position, isWhole);
  if (move) return { kind: "moved", move };
  const missing = new Set(steps.map(({ path }) => path).filter((path) => !lstatOrUndefined(join(repo, path))));
  const skipped = missing.size > 0 &&
    (await listTracked(repo)).find(({ path, isSkipped }) => isSkipped && missing.has(path));
  if (skipped) return { kind: "skipped", path: skipped.path };
  if (putBack.length === 0) return undefined;
  // A record of the first release does not say on which branch it was made.
  const revisions = [...await listStashes(repo), ...position ? [] : await otherBranches(repo)];
  for (const { path, after } of putBack) {
    const holder = after !== undefined && await firstHolding(repo, revisions, path, decode(after)!);
    if (holder) return { kind: "elsewhere", holder: holder.replace(/^refs\/heads\/|\^3$/g, "") };
  }
}

/** `isWhole` says that every file is as the result left it. */
async function moveFrom(repo: string, from: Position | undefined, isWhole: boolean): Promise<Move | undefined> {
  const now = await readPosition(repo);
  if (now.operation && now.operation !== from?.operation) return { kind: "operation", to: now.operation };
  // Undoing changes files, so it does not matter what has become of the branch's commits.
  if (!from || (from.branch !== undefined && from.branch === now.branch)) return undefined;
  const isBranchGone = from.branch === undefined || !await objectAt(repo, `refs/heads/${from.branch}`);
  // The result has come along to a branch that was renamed, merged or newly made, and there is no way back.
  if (isWhole && isBranchGone && now.branch !== undefined) return undefined;
  return await moveSince(repo, { ...from, operation: now.operation }, now);
}

async function otherBranches(repo: string): Promise<string[]> {
  const { branch } = await readPosition(repo);
  return (await listBranches(repo)).filter((name) => name !== `refs/heads/${branch}`);
}

function lastUndoNumber(repo: string): number {
  const names = namesIn(join(repo, UNDO_FOLDER));
  return names.reduce((last, name) => Math.max(last, Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
}
