import { isMissing } from "../../core/files.ts";
import { stateDir } from "../../core/locations.ts";

export const JOURNAL_NAME: string = "journal.json";

/** Rolls back what a killed command left half written. Returns what to tell the user: nothing, as a rule. */
export async function recoverInterrupted(repo: string): Promise<string[]> {
  if (!hasJournal(repo)) return [];
  const { recoverIfAbandoned } = await import("./journal.ts");
  return await recoverIfAbandoned(repo);
}

/** True for one that was killed while it was being written, too. */
export function hasJournal(repo: string): boolean {
  try {
    return Array.from(Deno.readDirSync(stateDir(repo))).some(({ name }) => name.includes(JOURNAL_NAME));
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
}
