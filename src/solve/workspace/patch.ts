import type { RunContext } from "../../core/run-context.ts";
import type { FileChange } from "../edits/types.ts";
/** Call it before the changes are applied: it reads the modes of deleted and renamed files under `root`. */
export declare function formatPatch(root: string, changes: readonly FileChange[]): string;
/** Returns the absolute path of the saved patch. */
export declare function keepPatch(run: RunContext, patch: string): Promise<string>;
