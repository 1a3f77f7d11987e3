// Deno 2.6 can only wait for a file lock, not try one. SQLite can, and its locks too end with their process.
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, StateError, throwIfInterrupted } from "../core/errors.ts";

const POLL_MS = 25;

/** Undefined while someone else, in this process or another, holds the lock. */
export function tryLock(path: string): Disposable | undefined {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path);
    database.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (cause) {
    database?.close();
    if (/locked|busy/i.test(messageOf(cause))) return undefined;
    throw new StateError(`Could not lock ${path}: ${messageOf(cause)}`, { cause });
  }
  return { [Symbol.dispose]: () => database.close() };
}

export async function waitForLock(path: string, waitMs: number, signal: AbortSignal): Promise<Disposable | undefined> {
  for (const deadline = Date.now() + waitMs;; await sleep(POLL_MS)) {
    const lock = tryLock(path);
    if (lock || Date.now() >= deadline) return lock;
    throwIfInterrupted(signal);
  }
}
