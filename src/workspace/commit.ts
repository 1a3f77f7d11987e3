import type { RunContext } from "../core/run-context.ts";
import { plainLine } from "../exec/lines.ts";
import { commitPaths, type CommitResult, isCommitted } from "../git/commit.ts";
import type { FileChange } from "./file-change.ts";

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
  const added = changes.filter(({ before }) => !before).map(({ path }) => path);
  const result = await commitPaths(run.repo, message, changes.map(({ path }) => path), added);
  if (result.kind === "committed") return result;
  return { ...result, reason: result.reason.split("\n").map(plainLine).join("\n") };
}
