import type { IndexSummary } from "../core/events.ts";
import type { Database } from "../store/database.ts";

export interface IndexState extends Pick<IndexSummary, "definitions" | "imports" | "commits"> {
  readonly version: string;
  readonly head: string | null;
  /** Goes up whenever a file's content or the set of files changes. */
  readonly revision: number;
}

interface Meta {
  /** Absent until an index run completes. */
  readonly index: IndexState;
  /** The index revision that `file_metadata` describes; absent until `enrich` has run. */
  readonly enriched: number;
}

export async function readMeta<K extends keyof Meta>(db: Database, key: K): Promise<Meta[K] | undefined> {
  return await db.json<Meta[K]>("SELECT value FROM meta WHERE key = ?", [key]);
}

export async function writeMeta<K extends keyof Meta>(db: Database, key: K, value: Meta[K]): Promise<void> {
  await db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, JSON.stringify(value)]);
}
