import type { RefinementRequest } from "../retrieval/types.ts";
import { Draft } from "./draft.ts";
import { checkSyntax } from "./guard/syntax-guard.ts";
import { testImpact } from "./guard/test-guard.ts";
import { listOf, Refusal } from "./refusal.ts";
import type { EditOutcome, EditScope } from "./types.ts";

/** What comes of a reply in any format. `edit` writes it to the draft, or returns its request for more context. */
export async function editOutcome(
  scope: EditScope,
  edit: (draft: Draft) => Promise<RefinementRequest | undefined>,
): Promise<EditOutcome> {
  const draft = new Draft(scope);
  try {
    const request = await edit(draft);
    return request ? { kind: "insufficient_context", request } : await guardedChanges(draft);
  } catch (error) {
    if (error instanceof Refusal) return { kind: error.kind, feedback: error.message };
    throw error;
  }
}

/** The guards that judge whole files. */
async function guardedChanges(draft: Draft): Promise<EditOutcome> {
  const changes = draft.changes();
  if (changes.length === 0) return { kind: "no_change" };
  const impacts = Map.groupBy(changes, testImpact);
  const editedTests = impacts.get("edits")?.map(({ path }) => path) ?? [];
  if (editedTests.length > 0 && !draft.scope.allowTestEdits) {
    const feedback = `The tests and test configuration in ${listOf(editedTests)} must stay as they are. ` +
      "Fix the code that they test instead. New tests go in a new file.";
    return { kind: "rejected", feedback, editsTests: true };
  }
  for (const change of changes) {
    const origin = changes.find(({ path }) => path === change.renamedFrom) ?? change;
    await checkSyntax(change.path, origin.before, change.after);
  }
  const newTests = impacts.get("adds")?.map(({ path }) => path) ?? [];
  return { kind: "changes", changes, notes: [...draft.notes], newTests, editedTests };
}
