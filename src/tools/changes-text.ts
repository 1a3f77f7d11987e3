// Changes as a model is told of them.
import { diffLines } from "diff";
import { textOf } from "../edits/guard/tree.ts";
import type { FileChange } from "../workspace/file-change.ts";

/** Beyond this many differing lines, an exact diff takes seconds. */
const MAX_EDIT_LENGTH = 2_000;

/** As in `+3 -1`. */
export function lineCounts({ before, after }: FileChange): string {
  const parts = diffLines(textOf(before), textOf(after), { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return "rewritten";
  const sum = (side: "added" | "removed"): number =>
    parts.reduce((all, part) => all + (part[side] ? part.count : 0), 0);
  return `+${sum("added")} -${sum("removed")}`;
}

export function nameOfChange({ path, before, after }: FileChange): string {
  return !before ? `${path} (new)` : !after ? `${path} (deleted)` : path;
}
