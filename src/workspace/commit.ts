import type { RunContext } from "../core/run-context.ts";
import { plainLine } from "../exec/lines.ts";
import { commitPaths, isCommitted } from "../git/commit.ts";
import type { FileChange } from "./file-change.ts";
import type { CommitResult } from "./types.ts";

/** Commits changes that have been applied, and nothing of the user's with them. */
export async function commitChanges(
  run: RunContext,
  changes: readonly FileChange[],
  message: string,
): Promise<CommitResult> {
  for (const { path, before } of changes) {
    if (!await isCommitted(run.repo, path, before)) {
      return { kind: "refused", reason: `${path} also holds uncommitted work of yours, which would be committed too.` };
    }
  }
  const result = await commitPaths(run.repo, message, {
    paths: changes.map(({ path }) => path),
    added: changes.filter(({ before }) => !before).map(({ path }) => path),
  });
  if ("commit" in result) return { kind: "committed", commit: result.commit };
  return { kind: "refused", reason: result.refusal.split("\n").map(plainLine).join("\n") };
}
