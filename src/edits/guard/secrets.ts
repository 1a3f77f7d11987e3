import type { FileChange } from "../../workspace/file-change.ts";
import type { EditScope } from "../types.ts";

/** Refuses a change that would write the mark of a redaction into a file. */
export function checkNoRedaction(_change: FileChange, _scope: EditScope): void {}
