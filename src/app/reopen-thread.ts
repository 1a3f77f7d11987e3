import { ThreadLog } from "../threads/log.ts";
import type { Project } from "./project.ts";
import type { Thread } from "./thread.ts";

/** Opens the thread with exactly this id. Undefined if the repository never had it. */
export async function reopenThread(project: Project, id: string): Promise<Thread | undefined> {
  if (!await ThreadLog.wasOpened(project.repo, id)) return undefined;
  const thread = project.thread({ resume: id });
  await thread.open();
  return thread;
}
