import type { IndexSummary } from "../../core/events.ts";
import { indexRepository } from "../../knowledge/indexer.ts";
import type { ProjectCall } from "../call.ts";
import { loggedRun } from "../logged-run.ts";
import { readConfig } from "../settings.ts";

export type IndexResult = { readonly task_id: string } & IndexSummary;

export async function index(call: ProjectCall): Promise<IndexResult> {
  const described = { command: "index", config: await readConfig(call.repo) };
  return await loggedRun(call, described, async (run) => ({ task_id: run.taskId, ...await indexRepository(run) }));
}
