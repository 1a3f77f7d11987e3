// Past runs, as the raw log has them.
import { type Stats, STATS_EVENTS, summarise } from "../../context/recovery/stats.ts";
import { throwIfInterrupted } from "../../core/errors.ts";
import * as log from "../../store/runs.ts";
import type { ProjectCall } from "../call.ts";
import { readConfig } from "../settings.ts";

export interface RunsRequest {
  /** Every command, and not only those that take a task. */
  readonly all?: boolean;
  /** Only these commands. */
  readonly commands?: readonly string[];
  readonly limit?: number;
}

/** Without the rest of its outcome, which can be a whole context or patch. Both are null for an unfinished run. */
export type ListedRun = Omit<log.RunSummary, "outcome"> & {
  readonly status: string | null;
  readonly exit_code: number | null;
};

export type StatsResult = { readonly since: string | null } & Stats;

const TASK_COMMANDS: readonly string[] = ["retrieve", "plan", "solve", "demo"];
const LISTED = 20;

export async function list({ repo }: ProjectCall, request: RunsRequest): Promise<ListedRun[]> {
  const runs = await log.listRuns(repo, { ...filterOf(request), limit: request.limit ?? LISTED });
  return runs.map(({ outcome, ...run }) => ({
    ...run,
    status: outcome?.status ?? null,
    exit_code: outcome?.exit_code ?? null,
  }));
}

export function read({ repo }: ProjectCall, id: string): Promise<log.RunRecord> {
  return log.readRun(repo, id.toLowerCase());
}

export async function* exportAll({ repo, signal }: ProjectCall, request: RunsRequest): AsyncGenerator<log.RunRecord> {
  for await (const run of log.exportRuns(repo, filterOf(request))) {
    throwIfInterrupted(signal);
    yield run;
  }
}

export async function stats({ repo }: ProjectCall, since: string | undefined): Promise<StatsResult> {
  const runs = await log.readEvents(repo, STATS_EVENTS, since);
  return { since: since ?? null, ...summarise(runs, (await readConfig(repo))?.prices) };
}

function filterOf({ all, commands = TASK_COMMANDS, limit }: RunsRequest): log.RunFilter {
  return { commands: all ? undefined : commands, limit };
}
