import { CraError, UsageError } from "../core/errors.ts";
import { shortId } from "../core/format.ts";
import { ThreadLog } from "./log.ts";
import type { ListedThread } from "./types.ts";

export interface ThreadChoice {
  /** Take up the latest thread of the repository. */
  readonly continue?: boolean;
  /** Take up the thread with this id, or with a run of this id. Its start is enough. */
  readonly resume?: string;
}

/** A new thread, unless the choice names one. */
export async function findThread(repo: string, { continue: latest, resume }: ThreadChoice): Promise<ThreadLog> {
  if (latest && resume !== undefined) {
    throw new UsageError("--continue and --resume contradict each other.", { hint: "Leave one out." });
  }
  if (!latest && resume === undefined) return new ThreadLog(repo, crypto.randomUUID());
  if (resume && await ThreadLog.wasOpened(repo, resume)) return new ThreadLog(repo, resume);
  const all = await ThreadLog.all(repo);
  if (all.length === 0) {
    throw new UsageError("There is nothing to continue: this repository has no thread yet.", {
      hint: `Leave out ${latest ? "--continue" : "--resume"} to start one.`,
    });
  }
  if (resume === undefined) return all[0];
  const start = resume.trim().toLowerCase();
  const fits = (id: string): boolean => start !== "" && id.startsWith(start);
  let ids = all.map(({ id }) => id).filter(fits);
  if (ids.length === 0) {
    const threads = await Array.fromAsync(readable(all));
    ids = threads.filter(({ turns }) => turns.some(({ task_id }) => fits(task_id))).map(({ thread_id }) => thread_id);
  }
  if (ids.length === 1) return new ThreadLog(repo, ids[0]);
  throw ids.length === 0
    ? new UsageError(`There is no thread ${JSON.stringify(resume)}.`, { hint: "`cra runs` shows their ids." })
    : new UsageError(`${resume} could be ${ids.slice(0, 5).map(shortId).join(", ")}.`, {
      hint: "Give more of the id.",
    });
}

/** The latest first. */
export async function listThreads(repo: string, limit: number, since?: Date): Promise<ListedThread[]> {
  return await Array.fromAsync(readable((await ThreadLog.all(repo, since)).slice(0, limit)));
}

export async function withThreadIds<Run extends { readonly task_id: string; readonly started_at: string }>(
  repo: string,
  runs: readonly Run[],
): Promise<(Run & { readonly thread_id: string | null })[]> {
  // A file's time is coarser than the clock.
  const since = new Date(Math.min(...runs.map(({ started_at }) => Date.parse(started_at)), Date.now()) - 2_000);
  const threads = await listThreads(repo, Infinity, since);
  const ids = new Map(threads.flatMap(({ thread_id, turns }) => turns.map(({ task_id }) => [task_id, thread_id])));
  return runs.map((run) => ({ ...run, thread_id: ids.get(run.task_id) ?? null }));
}

/** Should this fail, the thread still learns of it from the files. */
export async function noteUndone(repo: string, task_id: string): Promise<void> {
  await threadOfRun(repo, task_id).then((log) => log?.append({ type: "undone", task_id })).catch(() => {});
}

async function threadOfRun(repo: string, taskId: string): Promise<ThreadLog | undefined> {
  for await (const { thread_id, turns } of readable(await ThreadLog.all(repo))) {
    if (turns.some(({ task_id }) => task_id === taskId)) return new ThreadLog(repo, thread_id);
  }
}

/** One that a later cra wrote hides no other. */
async function* readable(logs: readonly ThreadLog[]): AsyncGenerator<ListedThread> {
  for (const log of logs) {
    const turns = await log.turns().catch((error) => error instanceof CraError ? [] : Promise.reject(error));
    if (turns.length > 0) yield { thread_id: log.id, turns };
  }
}
