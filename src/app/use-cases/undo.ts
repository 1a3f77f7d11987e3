import { StateError } from "../../core/errors.ts";
import { shortId, some } from "../../core/format.ts";
import { describeMove, nameOf } from "../../git/position.ts";
import type { UndoObstacle } from "../../workspace/types.ts";
import { undoLast } from "../../workspace/undo.ts";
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
    if (result.kind !== "conflict") {
      const [why, remedy] = explain(result);
      throw new StateError(`Run ${shortId(result.taskId)} was not undone: ${why}.`, {
        hint: `${remedy}, and undo again. To skip this result instead, delete ${result.recordPath}.`,
      });
    }
    throw new StateError(`Nothing was undone: ${some(result.paths)} changed after run ${shortId(result.taskId)}.`, {
      hint: `The reverse patch is in ${result.patchPath}, to apply by hand.`,
    });
  });
}

function explain(obstacle: UndoObstacle): [why: string, remedy: string] {
  if (obstacle.kind === "skipped") return [`git keeps ${obstacle.path} out of the work tree`, "Check it out"];
  if (obstacle.kind === "elsewhere") {
    return [`its changes are in ${obstacle.holder}, and not in your files`, "Bring them back"];
  }
  const { move } = obstacle;
  return [describeMove(move), move.kind === "operation" ? "Finish or abort it" : `Go back to ${nameOf(move.from)}`];
}
