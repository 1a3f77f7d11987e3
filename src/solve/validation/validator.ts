import type { RunContext } from "../../core/run-context.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Validator, ValidatorOptions } from "./types.ts";
export declare function createValidator(run: RunContext, workspace: Workspace, options: ValidatorOptions): Validator;
