import { undoLine } from "../../present/solve-text.ts";
import type { Command, Invocation } from "../command.ts";
import { callOf, projectOf } from "../project.ts";
import type { Outcome } from "../reporter.ts";

export const command: Command = {
  flags: {},
  examples: ["cra undo", "cra undo --format json"],
  run: undo,
};

async function undo(invocation: Invocation): Promise<Outcome> {
  const result = await (await projectOf(invocation)).undo(callOf(invocation));
  return { json: result, text: [undoLine(result)] };
}
