// What a run leaves on disk while it works. Cheap to import, as every command looks for these first.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMissing } from "../core/files.ts";
import { cacheDir, stateDir } from "../core/locations.ts";

export const JOURNAL_NAME: string = "journal.json";
export const SLOT_NAME: RegExp = /^[0-9a-f]{12}-\d+$/;
/** Present only while a slot rests, so one that is unlocked and lacks it is a dead run's. */
export const SLOT_STATE_FILE: string = "state.v1.json";

export function defaultHome(): string {
  return join(cacheDir(), "workspaces");
}

/** True for one that was killed while it was being written, too. */
export function hasJournal(repo: string): boolean {
  return namesIn(stateDir(repo)).some((name) => name.includes(JOURNAL_NAME));
}

export function hasSession(repo: string): boolean {
  return namesIn(stateDir(repo)).some((name) => name.startsWith("session_"));
}

export function hasClaimedSlot(home: string): boolean {
  return namesIn(home).some((name) => SLOT_NAME.test(name) && !existsSync(join(home, name, SLOT_STATE_FILE)));
}

/** None where the folder is missing. */
export function namesIn(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), ({ name }) => name);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
