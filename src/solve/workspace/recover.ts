import { defaultHome, hasClaimedSlot, hasJournal } from "./traces.ts";

/** Rolls back and clears away what a killed command left. Returns what to tell the user: nothing, as a rule. */
export async function recoverInterrupted(repo: string): Promise<string[]> {
  const news = hasJournal(repo) ? await (await import("./journal.ts")).recoverIfAbandoned(repo) : [];
  try {
    if (hasClaimedSlot(defaultHome())) await (await import("./slots.ts")).clearDeadSlots(defaultHome());
  } catch {
    // A cache that cannot be read or written concerns only the commands that use it.
  }
  return news;
}
