import { join } from "node:path";
import { StateError } from "../core/errors.ts";
import { removeIfExists } from "../core/files.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import { giveToFolderOwner } from "../core/owners.ts";
import { Database } from "./database.ts";
import { MIGRATIONS, type Role } from "./schemas.ts";

export interface ConnectionOptions {
  readonly repo: string;
  /** Names the session database. */
  readonly taskId?: string;
  /** Enforced by SQLite itself. A read-only connection never creates or migrates a file. */
  readonly readOnly?: boolean;
}

const DAMAGE_HINTS: Readonly<Record<Role, string>> = {
  curated: "Delete it and run `cra index`; then `cra enrich --promote` brings back any model summaries.",
  raw: "Run `cra runs --archive` to move it aside, kept as it is, and start a new one.",
  session: "Run the command again.",
};

/** Most reads of curated.sqlite take in whole tables, and each page is a call to the system. */
const SCANNED_PAGE_BYTES = 16_384;

/** The files that SQLite keeps for one database, as suffixes of its path. */
export const DATABASE_SUFFIXES: readonly string[] = ["-wal", "-shm", ""];

/** Opens one of the three databases, at the current format version. */
export async function getConnection(role: Role, options: ConnectionOptions): Promise<Database> {
  const readOnly = options.readOnly ?? false;
  if (!readOnly) await ensureStateDir(options.repo);
  const db = new Database(databasePath(role, options), { readOnly, damageHint: DAMAGE_HINTS[role] });
  try {
    const version = await formatVersion(db);
    // SQLite gives its other files to the owner of this one.
    if (!readOnly && version === 0) await giveToFolderOwner(db.path);
    if (version > MIGRATIONS[role].length) {
      throw new StateError(`${db.path} has format ${version}, which is newer than this cra reads.`, {
        hint: "Upgrade cra. The file was left as it is.",
      });
    }
    if (!readOnly && version === 0 && role === "curated") await db.script(`PRAGMA page_size = ${SCANNED_PAGE_BYTES}`);
    if (!readOnly) await migrate(db, version, MIGRATIONS[role]);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function databasePath(role: Role, { repo, taskId }: ConnectionOptions): string {
  if (role !== "session") return join(stateDir(repo), `${role}.sqlite`);
  if (!taskId || !/^[\w-]+$/.test(taskId)) throw new TypeError("A session database needs a task id.");
  return join(stateDir(repo), `session_${taskId}.sqlite`);
}

/** 0 for a file whose first writer has not yet made its tables. */
export async function formatVersion(db: Database): Promise<number> {
  return await db.json<number>("SELECT user_version FROM pragma_user_version") ?? 0;
}

export async function removeDatabase(path: string): Promise<void> {
  for (const suffix of DATABASE_SUFFIXES) await removeIfExists(path + suffix);
}

async function migrate(db: Database, version: number, migrations: readonly string[]): Promise<void> {
  // Set on every open, since a restored backup is not in WAL mode.
  await db.script("PRAGMA journal_mode = WAL");
  if (version === migrations.length) return;
  await db.write(async () => {
    // Read again under the write lock: another process may have migrated meanwhile.
    for (const migration of migrations.slice(await formatVersion(db))) await db.script(migration);
    await db.script(`PRAGMA user_version = ${migrations.length}`);
  });
}
