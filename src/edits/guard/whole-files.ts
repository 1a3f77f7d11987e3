import type { Draft } from "../draft.ts";
import { listOf, TestEditRefusal } from "../refusal.ts";
import type { EditOutcome } from "../types.ts";
import { checkSyntax } from "./syntax-guard.ts";
import { testImpact } from "./test-guard.ts";

/** The guards that judge whole files, whatever the format of the reply. */
export async function guardedChanges(draft: Draft): Promise<EditOutcome> {
  const changes = draft.changes();
  if (changes.length === 0) return { kind: "no_change" };
  const impacts = Map.groupBy(changes, testImpact);
  const editedTests = impacts.get("edits")?.map(({ path }) => path) ?? [];
  if (editedTests.length > 0 && !draft.scope.allowTestEdits) {
    throw new TestEditRefusal(
      `The tests and test configuration in ${listOf(editedTests)} must stay as they are. ` +
        "Fix the code that they test instead. New tests go in a new file.",
    );
  }
  for (const change of changes) {
    const origin = changes.find(({ path }) => path === change.renamedFrom) ?? change;
    await checkSyntax(change.path, origin.before, change.after);
  }
  const newTests = impacts.get("adds")?.map(({ path }) => path) ?? [];
  return { kind: "changes", changes, notes: [...draft.notes], newTests, editedTests };
}
