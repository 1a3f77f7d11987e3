import process from "node:process";
import { stateDir } from "../core/locations.ts";
import { getConnection, removeDatabase } from "./connection.ts";
import type { Database } from "./database.ts";

export type SessionKey = "final_context" | "refinement_request" | "attempt_summary";

/** One task's working memory. Retrieval creates it; whoever ends the task closes it, which deletes it. */
export class Session {
  readonly #db: Database;

  private constructor(db: Database) {
    this.#db = db;
  }

  static async create(repo: string, taskId: string): Promise<Session> {
    const db = await getConnection("session", { repo, taskId });
    await db.run("INSERT OR REPLACE INTO memory VALUES ('owner', ?)", [String(Deno.pid)]);
    await removeAbandoned(repo, taskId);
    return new Session(db);
  }

  async put(key: SessionKey, value: unknown): Promise<void> {
    await this.#db.run("INSERT OR REPLACE INTO memory VALUES (?, ?)", [key, JSON.stringify(value)]);
  }

  async get<T>(key: SessionKey): Promise<T | undefined> {
    return await this.#db.json<T>("SELECT value FROM memory WHERE key = ?", [key]);
  }

  async close(): Promise<void> {
    await discard(this.#db);
  }
}

/** Deletes the sessions of processes that were killed. */
async function removeAbandoned(repo: string, ownTaskId: string): Promise<void> {
  for await (const { name } of Deno.readDir(stateDir(repo))) {
    const taskId = name.match(/^session_([\w-]+)\.sqlite$/)?.[1];
    if (!taskId || taskId === ownTaskId) continue;
    try {
      using db = await getConnection("session", { repo, taskId, readOnly: true });
      const owner = await db.json<number>("SELECT value FROM memory WHERE key = 'owner'");
      if (owner !== undefined && !isAlive(owner)) await discard(db);
    } catch {
      // Its owner is making or deleting it right now.
    }
  }
}

async function discard(db: Database): Promise<void> {
  db.close();
  // Windows refuses while the client still holds the file; the next task then removes it.
  await removeDatabase(db.path).catch(() => {});
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code === "EPERM";
  }
}
