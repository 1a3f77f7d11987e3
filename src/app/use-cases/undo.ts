import { StateError } from "../../core/errors.ts";
import { shortId, some } from "../../core/format.ts";
import { undoLast } from "../../workspace/apply.ts";
import type { ProjectCall } from "../call.ts";
import { loggedRun } from "../logged-run.ts";

export interface UndoResult {
  /** The id of the run that was undone; null if there was none to undo. */
  readonly undone: string | null;
  readonly files: readonly string[];
}

export function undo(call: ProjectCall): Promise<UndoResult> {
  const outcome = (result: UndoResult): Partial<UndoResult> => result.undone ? result : {};
  return loggedRun<UndoResult>(call, { command: "undo", outcome }, async (run) => {
    const result = await undoLast(run);
    if (result.kind === "nothing") return { undone: null, files: [] };
    if (result.kind === "undone") return { undone: result.taskId, files: result.files };
    throw new StateError(`Nothing was undone: ${some(result.paths)} changed after run ${shortId(result.taskId)}.`, {
      hint: `The reverse patch is in ${result.patchPath}, to apply by hand.`,
    });
  });
}
