import { count } from "../../core/format.ts";
import { plural } from "../../core/text.ts";
import { indexRepository } from "../../knowledge/indexer.ts";
import { indexLine } from "../../present/knowledge-text.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { loggedRun, openProject } from "../run.ts";

export const command: Command = {
  flags: {},
  examples: [
    "cra index",
    "cra index --verbose    # names every skipped file",
    "cra index --repo ../shop --format json",
  ],
  run: index,
};

async function index(invocation: Invocation): Promise<Outcome> {
  const project = await openProject(invocation);
  return await loggedRun(invocation, project, async (run) => {
    const summary = await indexRepository(run);
    const { resolved, external, unresolved } = summary.imports;
    return {
      json: { task_id: run.taskId, ...summary },
      text: [
        indexLine(summary),
        `  ${plural(summary.definitions, "definition")}, ${plural(summary.commits, "commit")}`,
        `  imports: ${count(resolved)} resolved, ${count(external)} external, ${count(unresolved)} unresolved`,
      ],
    };
  });
}
