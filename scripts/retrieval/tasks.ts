import { basename } from "node:path";
import type { Span } from "../../src/retrieval/types.ts";

/** One line of a task file, plus the name of that file. */
export interface Task {
  readonly set: string;
  readonly id: string;
  readonly repo: string;
  readonly clone_from?: string;
  readonly base_commit: string;
  readonly task: string;
  /** The files that the real fix changed, and in each the changed lines at the base commit. */
  readonly files: readonly string[];
  readonly lines: Readonly<Record<string, readonly Span[]>>;
}

export async function readTasks(files: readonly string[]): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const file of files) {
    const lines = (await Deno.readTextFile(file)).split("\n").filter((line) => line.trim());
    tasks.push(...lines.map((line) => ({ ...JSON.parse(line), set: basename(file, ".jsonl") })));
  }
  return tasks;
}

/** The task as a person would type it: its first line alone. */
export function titleOf(task: Task): Task {
  return { ...task, set: `${task.set}, titles`, task: task.task.trim().split("\n", 1)[0] };
}

/** The same tasks every time, an equal number from each set, chosen by a hash of their ids. */
export async function fixedSample(tasks: readonly Task[], size: number): Promise<Task[]> {
  const hashOf = async (id: string): Promise<number> =>
    new DataView(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(id))).getUint32(0);
  const hashes = new Map(await Promise.all(tasks.map(async (task) => [task, await hashOf(task.id)] as const)));
  const sets = [...Map.groupBy(tasks, ({ set }) => set).values()];
  return sets.flatMap((set) =>
    set.toSorted((a, b) => hashes.get(a)! - hashes.get(b)!).slice(0, Math.ceil(size / sets.length))
  );
}
