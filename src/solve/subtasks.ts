// One attempt at a plan: each subtask is retrieved for and edited on top of those before it.
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import type { Subtask } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import { compareText } from "../core/text.ts";
import { describePlan } from "../recovery/planner.ts";
import type { TaskContext } from "../recovery/task-context.ts";
import type { Attempt, Proposal } from "./attempt.ts";
import type { DefinitionRewrite, EditChanges, FileChange } from "./edits/types.ts";
import type { Workspace } from "./workspace/types.ts";

export interface Stepwise {
  readonly run: RunContext;
  readonly context: TaskContext;
  readonly workspace: Workspace;
  readonly subtasks: readonly Subtask[];
}

export interface Assignment {
  /** What a prompt says of the plan and this step of it. */
  readonly orders: string;
  /** What the steps before it have changed. */
  readonly changes: readonly FileChange[];
}

const NEW_FILE_TOKENS = 400;

/** The edits of all subtasks as one, or else what came of the first that has none to give. */
export async function proposeInSteps(
  { run, context, workspace, subtasks }: Stepwise,
  propose: (assignment: Assignment) => Promise<Proposal>,
): Promise<Proposal> {
  let whole: EditChanges = { kind: "changes", changes: [], notes: [], newTests: [], editedTests: [] };
  const written: DefinitionRewrite[] = [];
  try {
    for (const [index, subtask] of subtasks.entries()) {
      const { changes } = whole;
      run.emit({ type: "subtask.started", number: index + 1, total: subtasks.length, ...subtask });
      if (changes.length > 0) await workspace.write(changes);
      await context.focusOn({ ...subtask, edited: new Map(changes.map(({ path, after }) => [path, after])) });
      const proposal = await propose({ orders: ordersFor(subtasks, index, changes), changes });
      // A plan of one step keeps what the `function` format builds on in later attempts.
      if (subtasks.length === 1) return proposal;
      written.push(...proposal.written ?? []);
      if (proposal.outcome.kind === "changes") whole = combine(whole, proposal.outcome);
      else if (proposal.outcome.kind !== "no_change") return ending(proposal.outcome, written);
    }
  } finally {
    await workspace.reset();
  }
  return ending(whole.changes.length > 0 ? whole : { kind: "no_change" }, written);
}

/** Every attempt at several steps starts from the user's files, so none builds on the rewrites of a partial success. */
export function historyForSteps(history: readonly Attempt[], subtasks: readonly Subtask[] = []): readonly Attempt[] {
  if (subtasks.length <= 1) return history;
  return history.map((attempt) => attempt.outcome === "partial" ? { ...attempt, written: undefined } : attempt);
}

function ending(outcome: Proposal["outcome"], written: readonly DefinitionRewrite[]): Proposal {
  return written.length > 0 ? { outcome, written } : { outcome };
}

function ordersFor(subtasks: readonly Subtask[], index: number, changes: readonly FileChange[]): string {
  // The index has no entry for a file that an earlier step made, so retrieval cannot show it.
  const created = changes.filter(({ before, after }) => !before && after)
    .map(({ path, after }) =>
      section(`An earlier step made ${path}:`, clip(new TextDecoder().decode(after), NEW_FILE_TOKENS))
    );
  return paragraphs(
    section("Plan:", describePlan(subtasks)),
    ...created,
    subtasks.length > 1 && `${index > 0 ? "The steps before it are done. " : ""}Do only step ${index + 1} now.`,
  );
}

function combine(earlier: EditChanges, later: EditChanges): EditChanges {
  const changes = new Map(earlier.changes.map((change) => [change.path, change]));
  for (const change of later.changes) {
    changes.set(change.path, { ...change, ...changes.get(change.path), after: change.after });
  }
  const both = (key: "notes" | "newTests" | "editedTests"): string[] => [...new Set([...earlier[key], ...later[key]])];
  return {
    kind: "changes",
    changes: [...changes.values()].filter(differs).sort((a, b) => compareText(a.path, b.path)),
    notes: both("notes"),
    newTests: both("newTests"),
    editedTests: both("editedTests"),
  };
}

function differs({ before, after }: FileChange): boolean {
  return before?.length !== after?.length || (before?.some((byte, i) => byte !== after![i]) ?? false);
}
