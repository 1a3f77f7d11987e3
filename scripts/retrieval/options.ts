import { join } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { cacheDir } from "../../src/core/locations.ts";
import type { Folders } from "./snapshots.ts";
import { readTasks, type Task } from "./tasks.ts";

export const FOLDER_OPTIONS = { clones: { type: "string" }, work: { type: "string" } } as const;

/** What `fit` and `bench:retrieval` both take: task files, `--clones DIR`, and optionally `--work DIR`. */
export async function readInputs(
  { clones, work = join(cacheDir(), "bench-retrieval") }: Partial<Folders>,
  taskFiles: readonly string[],
): Promise<{ tasks: Task[]; folders: Folders }> {
  if (!clones || taskFiles.length === 0) {
    throw new UsageError("Give one or more task files and --clones DIR.", {
      hint: "docs/benchmarks.md describes both.",
    });
  }
  return { tasks: await readTasks(taskFiles), folders: { clones, work } };
}

/** Where `fit` keeps the weights that it fitted without each repository. */
export function fitFile({ work }: Folders): string {
  return join(work, "fit.json");
}
