// The only way to write curated.sqlite: one writer at a time, on a file known to be sound.
import { join } from "node:path";
import { CraError, messageOf, StateError } from "../core/errors.ts";
import { lockFile } from "../core/file-lock.ts";
import { ifExists, readOnlyFolder } from "../core/files.ts";
import { ensureStateDir } from "../core/locations.ts";
import { giveToFolderOwner } from "../core/owners.ts";
import type { RunContext } from "../core/run-context.ts";
import { databasePath, getConnection, removeDatabase } from "../store/connection.ts";
import { DamagedDatabaseError, type Database } from "../store/database.ts";

const PATIENCE_MS = 500;

/** Runs `work` on curated.sqlite. If the file is damaged, it is replaced by an empty one and `work` starts over. */
export async function writeCurated<T>(run: RunContext, work: (db: Database) => Promise<T>): Promise<T> {
  const folder = await ensureStateDir(run.repo);
  const path = databasePath("curated", run);
  const lockPath = join(folder, "curated.lock");
  using _lock = await lock(run, lockPath);
  await giveToFolderOwner(lockPath);
  // Checking the whole file on every run would be slow, so it is checked when it is not as the last writer left it.
  const sealPath = join(folder, "curated.seal");
  const attempt = async (): Promise<T> => {
    const seal = await ifExists(Deno.readTextFile(sealPath));
    const touched = seal !== await sealOf(path);
    using db = await getConnection("curated", run);
    if (touched) await checkIntegrity(db);
    const result = await work(db);
    await db.checkpoint();
    const newSeal = await sealOf(path);
    if (newSeal !== seal) {
      await Deno.writeTextFile(sealPath, newSeal).then(() => giveToFolderOwner(sealPath)).catch(() => {});
    }
    return result;
  };
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof DamagedDatabaseError)) throw error;
    run.emit({
      type: "warning",
      message: `${error.message}. Rebuilding it. If you had promoted model summaries, they are still in raw.sqlite: ` +
        "run `cra enrich --promote` to promote them again.",
    });
    await removeDatabase(path);
    return await attempt();
  }
}

async function sealOf(path: string): Promise<string> {
  const info = await ifExists(Deno.stat(path));
  return `${info?.size}:${info?.mtime?.getTime()}:${info?.ctime?.getTime()}:${info?.ino}`;
}

async function checkIntegrity(db: Database): Promise<void> {
  const verdict = await db.json<string>("SELECT json_quote(quick_check) FROM pragma_quick_check(1)");
  if (verdict !== "ok") throw db.damaged(verdict?.split("\n").at(-1));
}

function lock(run: RunContext, path: string): Promise<Disposable> {
  return lockFile(run, path, "Waiting for another cra to finish updating the index.", PATIENCE_MS).catch(
    async (cause) => {
      if (cause instanceof CraError) throw cause;
      throw await readOnlyFolder(path) ?? new StateError(`Could not lock ${path}: ${messageOf(cause)}`, { cause });
    },
  );
}
