// Reading raw.sqlite for people. Nothing here feeds a prompt.
import { UsageError } from "../core/errors.ts";
import { exists, ifExists } from "../core/files.ts";
import { DATABASE_SUFFIXES, databasePath, getConnection } from "./connection.ts";
import type { Database } from "./database.ts";
import type { LoggedEvent, RunOutcome } from "./raw-log.ts";

export interface RunSummary {
  readonly task_id: string;
  readonly started_at: string;
  readonly command: string;
  readonly task: string | null;
  /** Null while the run is going, or if it was killed. */
  readonly outcome: RunOutcome | null;
}

export interface RunRecord extends RunSummary {
  readonly events: readonly (LoggedEvent & { readonly at: string })[];
}

export interface RunFilter {
  /** Only runs of these commands. */
  readonly commands?: readonly string[];
  readonly limit?: number;
}

const SUMMARIES = `
  SELECT json_object(
    'task_id', task_id, 'started_at', at, 'command', event ->> 'command', 'task', event ->> 'task',
    'outcome', json((
      SELECT json_remove(event, '$.type') FROM events last INDEXED BY events_by_task
      WHERE last.task_id = first.task_id AND type = 'run.finished'))
  ) FROM events first WHERE type = 'run.started'`;

/** Newest first. */
export async function listRuns(repo: string, filter: RunFilter = {}): Promise<RunSummary[]> {
  using db = await openRaw(repo);
  return await db?.rows<RunSummary>(
    `${SUMMARIES} AND (?1 IS NULL OR event ->> 'command' IN (SELECT value FROM json_each(?1)))
     ORDER BY id DESC LIMIT CAST(?2 AS INTEGER)`,
    [filter.commands ? JSON.stringify(filter.commands) : null, filter.limit ?? -1],
  ) ?? [];
}

/** The one run whose id starts with `idPrefix`. */
export async function readRun(repo: string, idPrefix: string): Promise<RunRecord> {
  using db = await openRaw(repo);
  const matches = await db?.rows<RunSummary>(`${SUMMARIES} AND instr(task_id, ?) = 1 LIMIT 2`, [idPrefix]) ?? [];
  if (!db || matches.length !== 1) {
    const problem = matches.length === 0 ? "No run has" : "Several runs have";
    throw new UsageError(`${problem} an id that starts with "${idPrefix}".`, { hint: "`cra runs` lists the ids." });
  }
  return await withEvents(db, matches[0]);
}

/** Whole runs, oldest first, one in memory at a time. */
export async function* exportRuns(repo: string, filter: RunFilter = {}): AsyncGenerator<RunRecord> {
  const runs = await listRuns(repo, filter);
  using db = await openRaw(repo);
  if (db) { for (const run of runs.reverse()) yield await withEvents(db, run); }
}

/** For each run that has called a model since then, its events of these types, without prompts and replies. */
export async function readEvents(repo: string, types: readonly string[], since: string = ""): Promise<LoggedEvent[][]> {
  using db = await openRaw(repo);
  const rows = await db?.rows<[string, LoggedEvent]>(
    `SELECT json_array(task_id, json_remove(event, '$.messages', '$.reply', '$.patch', '$.context')) FROM events
     WHERE type IN (SELECT value FROM json_each(?1))
       AND task_id IN (SELECT task_id FROM events WHERE type = 'model.completed' AND at >= ?2)
     ORDER BY id`,
    [JSON.stringify(types), since],
  ) ?? [];
  return [...Map.groupBy(rows, ([taskId]) => taskId).values()].map((run) => run.map(([, event]) => event));
}

/** Moves raw.sqlite aside, unread so that a damaged one moves too, and starts a new one. Returns where it went. */
export async function archiveRuns(repo: string): Promise<string | undefined> {
  const path = databasePath("raw", { repo });
  if (!await exists(path)) return undefined;
  const archive = path.replace(/\.sqlite$/, `-${new Date().toISOString().replace(/[:.]/g, "-")}.sqlite`);
  for (const suffix of DATABASE_SUFFIXES) await ifExists(Deno.rename(path + suffix, archive + suffix));
  (await getConnection("raw", { repo })).close();
  return archive;
}

async function withEvents(db: Database, run: RunSummary): Promise<RunRecord> {
  const sql = "SELECT json_set(event, '$.at', at) FROM events WHERE task_id = ? ORDER BY id";
  return { ...run, events: await db.rows<RunRecord["events"][number]>(sql, [run.task_id]) };
}

async function openRaw(repo: string): Promise<Database | undefined> {
  return await exists(databasePath("raw", { repo })) ? await getConnection("raw", { repo }) : undefined;
}
