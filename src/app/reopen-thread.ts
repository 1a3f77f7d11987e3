import { join } from "node:path";
import { exists, removeIfExists } from "../core/files.ts";
import { stateDir } from "../core/locations.ts";
import type { Project } from "./project.ts";
import type { Thread } from "./thread.ts";

/**
 * Opens the thread with exactly this id, even one that was opened and never asked anything, of which only the lock file
 * tells. Undefined if the repository never had it.
 */
export async function reopenThread(project: Project, id: string): Promise<Thread | undefined> {
  if (!/^[0-9a-f-]{36}$/.test(id)) return undefined;
  const [log, lock] = ["jsonl", "lock"].map((ending) => join(stateDir(project.repo), "threads", `${id}.${ending}`));
  const isBlank = !await exists(log);
  if (isBlank && !await exists(lock)) return undefined;
  // A thread is found by its log. An empty one must not stay, or --continue would take it for the latest.
  if (isBlank) await Deno.writeTextFile(log, "", { append: true, mode: 0o600 });
  const thread = project.thread({ resume: id });
  try {
    await thread.open();
    return thread;
  } finally {
    if (isBlank && (await Deno.stat(log)).size === 0) await removeIfExists(log);
  }
}
