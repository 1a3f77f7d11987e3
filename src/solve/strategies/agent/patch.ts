// From what differs in the agent's copy to an edit that has passed the same guards as any other.
import { some } from "../../../core/format.ts";
import { splitLines } from "../../../core/text.ts";
import { checkNoPlaceholder } from "../../../edits/guard/placeholders.ts";
import { textOf } from "../../../edits/guard/tree.ts";
import { editOutcome } from "../../../edits/outcome.ts";
import type { EditOutcome, EditScope } from "../../../edits/types.ts";
import type { WorkingCopy } from "../../../tools/working-copy.ts";
import { scratchAmong } from "./scratch.ts";

/** `scope` is that of the untouched workspace. */
export async function patchOf(
  copy: WorkingCopy,
  scope: EditScope,
): Promise<{ outcome: EditOutcome; leftOut: string[] }> {
  if (copy.problem) return { outcome: { kind: "rejected", feedback: copy.problem }, leftOut: [] };
  const { written, commands } = copy;
  const scratch = scratchAmong(copy.changes, { task: scope.task ?? "", paths: scope.paths, written, commands });
  // The model cannot have meant a change to a file that it cannot see.
  const unseen = copy.changes.map(({ path }) => path).filter((path) => copy.isWithheld(path));
  const leftOut = [...new Set([...scratch, ...unseen])];
  const changes = copy.changes.filter(({ path }) => !leftOut.includes(path));
  const outcome = await editOutcome(scope, async (draft) => {
    // Deletions first, as a new file may take the name of a deleted folder.
    for (const change of changes.toSorted((a, b) => Number(!!a.after) - Number(!!b.after))) {
      const [before, after] = [change.before, change.after].map((bytes) => splitLines(textOf(bytes)));
      if (!written.has(change.path) && change.before) checkNoPlaceholder(change.path, before, after);
      await draft.put(change);
    }
    for (const note of copy.notes) if (changes.some(({ path }) => note.includes(path))) draft.notes.add(note);
    if (scratch.length > 0) draft.notes.add(`Left out as scratch: ${some(scratch, 8)}.`);
    if (unseen.length > 0) draft.notes.add(`Left out a command's change to withheld files: ${some(unseen, 8)}.`);
    return undefined;
  });
  return {
    outcome: outcome.kind === "changes" ? { ...outcome, notes: [...new Set(outcome.notes)] } : outcome,
    leftOut,
  };
}
