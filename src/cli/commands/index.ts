import { count } from "../../core/format.ts";
import { plural } from "../../core/text.ts";
import { indexLine } from "../../present/knowledge-text.ts";
import type { Command, Outcome } from "../command.ts";

export const command: Command = {
  flags: {},
  examples: [
    "cra index",
    "cra index --verbose    # names every skipped file",
    "cra index --repo ../shop --format json",
  ],
  async run({ project, call }): Promise<Outcome> {
    const result = await (await project()).index(call);
    const { resolved, external, unresolved } = result.imports;
    return {
      json: result,
      text: [
        indexLine(result),
        `  ${plural(result.definitions, "definition")}, ${plural(result.commits, "commit")}`,
        `  imports: ${count(resolved)} resolved, ${count(external)} external, ${count(unresolved)} unresolved`,
      ],
    };
  },
};
