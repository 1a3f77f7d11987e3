import { StateError } from "../../core/errors.ts";
import { shortId, some } from "../../core/format.ts";
import { undoLast } from "../../workspace/apply.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { loggedRun, openRepository } from "../run.ts";

export const command: Command = {
  flags: {},
  examples: ["cra undo", "cra undo --format json"],
  run: undo,
};

async function undo(invocation: Invocation): Promise<Outcome> {
  return await loggedRun(invocation, { repo: await openRepository(invocation) }, async (run) => {
    const result = await undoLast(run);
    if (result.kind === "nothing") return { json: { undone: null, files: [] }, text: ["There is nothing to undo."] };
    if (result.kind === "conflict") {
      throw new StateError(`Nothing was undone: ${some(result.paths)} changed after run ${shortId(result.taskId)}.`, {
        hint: `The reverse patch is in ${result.patchPath}, to apply by hand.`,
      });
    }
    const json = { undone: result.taskId, files: result.files };
    return { json, logged: json, text: [`Undid run ${shortId(result.taskId)}: restored ${some(result.files, 10)}.`] };
  });
}
