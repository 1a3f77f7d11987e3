import type { RunContext } from "../../core/run-context.ts";
import type { FileChange } from "../edits/types.ts";
import type { CommitResult } from "./types.ts";
/** Commits changes that have been applied. */
export declare function commitChanges(
  run: RunContext,
  changes: readonly FileChange[],
  message: string,
): Promise<CommitResult>;
