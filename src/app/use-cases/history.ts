// Past runs, as the raw log has them.
import { type Stats, STATS_EVENTS, summarise } from "../../context/recovery/stats.ts";
import { throwIfInterrupted } from "../../core/errors.ts";
import type { Gate } from "../../secrets/gate.ts";
import { secretsInTask } from "../../secrets/known-values.ts";
import * as log from "../../store/runs.ts";
import type { ProjectCall } from "../call.ts";
import { gateFor, learnFrom, tellWithheld } from "../run-gate.ts";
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

const TASK_COMMANDS: readonly string[] = ["retrieve", "ask", "plan", "solve", "demo"];
const LISTED = 20;

export async function list(call: ProjectCall, request: RunsRequest): Promise<ListedRun[]> {
  const runs = await log.listRuns(call.repo, { ...filterOf(request), limit: request.limit ?? LISTED });
  const gate = await openGate(call);
  gate.learn(runs.flatMap(({ task }) => secretsInTask(task ?? "")));
  return runs.map(({ outcome, ...run }) => ({
    ...gate.cleanAll(run),
    status: outcome?.status ?? null,
    exit_code: outcome?.exit_code ?? null,
  }));
}

export async function read(call: ProjectCall, id: string): Promise<log.RunRecord> {
  const run = await log.readRun(call.repo, id.toLowerCase());
  return cleaned(call, await openGate(call), run);
}

export async function* exportAll(call: ProjectCall, request: RunsRequest): AsyncGenerator<log.RunRecord> {
  const gate = await openGate(call);
  for await (const run of log.exportRuns(call.repo, filterOf(request))) {
    throwIfInterrupted(call.signal);
    yield cleaned(call, gate, run);
  }
}

export async function stats({ repo }: ProjectCall, since: string | undefined): Promise<StatsResult> {
  const runs = await log.readEvents(repo, STATS_EVENTS, since);
  return { since: since ?? null, ...summarise(runs, (await readConfig(repo))?.prices) };
}

async function openGate(call: ProjectCall): Promise<Gate> {
  // A mistake in the config must not lock the user out of the log.
  const gate = gateFor(call, await readConfig(call.repo).catch(() => undefined), call.defaults);
  await gate.open();
  return gate;
}

/** A run may have been stored before a file was withheld, or by a version that redacted less. */
function cleaned({ onEvent }: ProjectCall, gate: Gate, run: log.RunRecord): log.RunRecord {
  for (const event of run.events) learnFrom(gate, event);
  const record = gate.cleanAll(run);
  tellWithheld(gate, onEvent);
  return record;
}

function filterOf({ all, commands = TASK_COMMANDS, limit }: RunsRequest): log.RunFilter {
  return { commands: all ? undefined : commands, limit };
}
