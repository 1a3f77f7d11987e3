import type { RunContext } from "../../core/run-context.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";
export declare function openWorkspace(run: RunContext, options?: WorkspaceOptions): Promise<Workspace>;
