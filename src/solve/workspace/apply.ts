import type { RunContext } from "../../core/run-context.ts";
import type { FileChange } from "../edits/types.ts";
import type { ApplyResult, UndoResult } from "./types.ts";
export declare function applyToCheckout(run: RunContext, changes: readonly FileChange[]): Promise<ApplyResult>;
export declare function undoLast(run: RunContext): Promise<UndoResult>;
