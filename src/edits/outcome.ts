import type { RefinementRequest } from "../retrieval/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import { Draft } from "./draft.ts";
import { checkNoRedaction } from "./guard/secrets.ts";
import { checkSyntax } from "./guard/syntax-guard.ts";
import { testImpacts } from "./guard/test-guard.ts";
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
  // First, since a test file that does not parse seems to have lost its tests.
  for (const change of changes) {
    const origin = changes.find(({ path }) => path === change.renamedFrom) ?? change;
    checkNoRedaction(change, draft.scope);
    await checkSyntax(change, origin);
  }
  const impacts = await testImpacts(sinceOriginal(changes, draft.scope), draft.scope);
  const edited = impacts.filter(({ concerns }) => concerns.some(({ certain }) => certain));
  if (edited.length > 0 && !draft.scope.allowTestEdits) {
    const cause = edited[0].concerns.find(({ certain }) => certain)!.what;
    const paths = listOf(edited.map(({ path }) => path));
    const feedback = `The tests and test configuration in ${paths} must stay as they are, ` +
      `and your edit ${cause}. Fix the code that they test instead. You may add a test under a new name.`;
    return { kind: "rejected", feedback, editsTests: true };
  }
  const others = impacts.filter((impact) => !edited.includes(impact));
  const doubts = others.flatMap(({ path, concerns }) =>
    concerns.slice(0, 1).map(({ what }) => `Check that no test is weakened: the edit of ${path} ${what}.`)
  );
  const following = others.filter(({ follows }) => follows);
  const renames = [...Map.groupBy(following, ({ follows }) => listOf(follows!))].map(([causes, files]) =>
    `The tests in ${listOf(files.map(({ path }) => path))} follow ${causes}.`
  );
  const editedTests = impacts.filter((impact) => edited.includes(impact) || impact.follows).map(({ path }) => path);
  const newTests = others.filter(({ adds, follows }) => adds && !follows).map(({ path }) => path);
  return { kind: "changes", changes, notes: [...draft.notes, ...renames, ...doubts], newTests, editedTests };
}

/** What an earlier step of a plan wrote is not the user's, and may be amended. */
function sinceOriginal(changes: readonly FileChange[], { earlierChanges = [] }: EditScope): FileChange[] {
  return changes.map((change) => {
    const earlier = earlierChanges.find(({ path }) => path === change.path);
    return earlier ? { ...change, before: earlier.before } : change;
  });
}
