import { join } from "node:path";
import type { RunContext } from "../core/run-context.ts";
import { moveSince, type Position, readPosition } from "../git/position.ts";
import { listTracked } from "../git/tracked.ts";
import type { FileChange } from "./file-change.ts";
import { encode, findConflicts, overlaps, stepsFor } from "./file-step.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { lockCheckout, recordSteps, writeFinally } from "./journal.ts";
import type { ApplyResult } from "./types.ts";
import { nextUndoPath } from "./undo.ts";

export { undoLast } from "./undo.ts";

/** Writes all the changes or none, and only over the very bytes and at the `position` that they were made for. */
export async function applyToCheckout(
  run: RunContext,
  changes: readonly FileChange[],
  madeFor?: Position,
): Promise<ApplyResult> {
  using _lock = await lockCheckout(run);
  const position = await readPosition(run.repo);
  const move = madeFor && await moveSince(run.repo, madeFor, position);
  if (move) return { kind: "moved", move };
  const steps = await stepsFor(run.repo, changes);
  const paths = await findConflicts(run.repo, steps);
  if (paths.length > 0) return { kind: "conflict", paths };
  const absent = await absentFilesAt(run.repo, changes.filter(({ before }) => !before).map(({ path }) => path));
  if (absent.length > 0) return { kind: "tracked", paths: absent };
  // The undo record is one more step, so it exists exactly when the changes do.
  const record = JSON.stringify({ ...await recordSteps(run, steps), position });
  await writeFinally(run, [...steps, { path: nextUndoPath(run.repo), after: encode(record), mode: 0o600 }]);
  return { kind: "applied" };
}

/** The files that git tracks and the work tree lacks, whose place these new ones would take. */
async function absentFilesAt(repo: string, created: readonly string[]): Promise<string[]> {
  if (created.length === 0) return [];
  return (await listTracked(repo)).map(({ path }) => path)
    .filter((tracked) => created.some((path) => overlaps(path, tracked)) && !lstatOrUndefined(join(repo, tracked)));
}
