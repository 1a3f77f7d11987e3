import { join } from "node:path";
import process from "node:process";
import { ifExists, writeFailure } from "../core/files.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import type { TextGate } from "../core/text-gate.ts";
import { databasePath, getConnection, removeDatabase } from "./connection.ts";
import type { Database } from "./database.ts";

export type SessionKey = "final_context" | "refinement_request" | "attempt_summary";

/** One task's working memory. Retrieval creates it; whoever ends the task closes it, which deletes it. */
export class Session {
  private constructor(private readonly db: Database, private readonly gate?: TextGate) {}

  static async create(repo: string, taskId: string, gate?: TextGate): Promise<Session> {
    await ensureStateDir(repo);
    await removeAbandonedSessions(repo);
    // An empty file names the owner from before the database exists until after it is gone.
    const owner = ownerFile(databasePath("session", { repo, taskId }));
    await Deno.writeTextFile(owner, "").catch(async (cause) => Promise.reject(await writeFailure(owner, cause)));
    return new Session(await getConnection("session", { repo, taskId }), gate);
  }

  async put(key: SessionKey, value: unknown): Promise<void> {
    await this.gate?.open();
    const text = JSON.stringify(this.gate?.cleanAll(value) ?? value);
    await this.db.run("INSERT OR REPLACE INTO memory VALUES (?, ?)", [key, text]);
  }

  async get<T>(key: SessionKey): Promise<T | undefined> {
    return await this.db.json<T>("SELECT value FROM memory WHERE key = ?", [key]);
  }

  async close(): Promise<void> {
    this.db.close();
    // Windows refuses while the client still holds the file; the next command then removes it.
    await removeDatabase(this.db.path).catch(() => {});
    await Deno.remove(ownerFile(this.db.path)).catch(() => {});
  }
}

/** Deletes what is left of the sessions of processes that were killed. */
export async function removeAbandonedSessions(repo: string): Promise<void> {
  const list = async (): Promise<string[]> =>
    (await ifExists(Array.fromAsync(Deno.readDir(stateDir(repo)))) ?? []).map(({ name }) => name)
      .filter((name) => /^session_[\w-]+\.sqlite/.test(name));
  const names = await list();
  // Listed again, since one listing can miss an owner's file and yet see the database made just after it.
  const owned = (await list()).flatMap((name) => {
    const [, database, pid] = /^(.*)-owner-(\d+)$/.exec(name) ?? [];
    return pid && isAlive(Number(pid)) ? [database] : [];
  });
  for (const name of names.filter((name) => !owned.some((database) => name.startsWith(database)))) {
    await Deno.remove(join(stateDir(repo), name)).catch(() => {});
  }
}

function ownerFile(database: string): string {
  return `${database}-owner-${Deno.pid}`;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code === "EPERM";
  }
}
