import { undoLine } from "../../present/solve-text.ts";
import type { Command, Outcome } from "../command.ts";

export const command: Command = {
  flags: {},
  examples: ["cra undo", "cra undo --format json"],
  async run({ project, call }): Promise<Outcome> {
    const result = await (await project()).undo(call);
    return { json: result, text: [undoLine(result)] };
  },
};
