import { defaultHome, hasClaimedSlot, hasJournal, hasSession } from "./leftovers.ts";

/** Rolls back and clears away what a killed command left. Returns what to tell the user: nothing, as a rule. */
export async function recoverInterrupted(repo: string): Promise<string[]> {
  const news = hasJournal(repo) ? await (await import("./journal.ts")).recoverIfAbandoned(repo) : [];
  try {
    if (hasSession(repo)) await (await import("../store/session.ts")).removeAbandonedSessions(repo);
    if (hasClaimedSlot(defaultHome())) await (await import("./slots.ts")).clearDeadSlots(defaultHome());
  } catch {
    // Litter that cannot be removed is no reason to stop a command.
  }
  return news;
}
