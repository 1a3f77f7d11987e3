// One attempt at a plan: each subtask is retrieved for and edited on top of those before it.
import { diffLines } from "diff";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import type { Subtask } from "../core/recovery-events.ts";
import { textOf } from "../edits/guard/tree.ts";
import { mergeChanges } from "../edits/merge-changes.ts";
import type { EditChanges } from "../edits/types.ts";
import { describePlan } from "../planning/planner.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { Job, PlanStep } from "./job.ts";
import type { Unmet } from "./refinement.ts";
import type { Proposal } from "./strategies/strategy.ts";

/** What came of all that one attempt proposed. */
export interface Proposed {
  readonly outcome: Exclude<Proposal["outcome"], { kind: "insufficient_context" }> | Unmet;
  readonly proposals: readonly Proposal[];
}

type Proposer = (step: PlanStep) => Promise<Proposed>;

const EARLIER_FILE_TOKENS = 400;

/** The edits of all subtasks as one, or else what came of the first that has none to give. */
export async function proposeInSteps(job: Job, subtasks: readonly Subtask[], propose: Proposer): Promise<Proposed> {
  const proposed = await takeSteps(job, subtasks, propose);
  // Not in a `finally`: the errors of a cancelled attempt are dropped, and a reset's may say where a user's file went.
  await job.workspace.reset();
  return proposed;
}

async function takeSteps(job: Job, subtasks: readonly Subtask[], propose: Proposer): Promise<Proposed> {
  const { run, workspace, prepared: { context } } = job;
  let whole: EditChanges = { kind: "changes", changes: [], notes: [], newTests: [], editedTests: [] };
  const proposals: Proposal[] = [];
  for (const [index, subtask] of subtasks.entries()) {
    const { changes } = whole;
    run.emit({ type: "subtask.started", number: index + 1, total: subtasks.length, ...subtask });
    if (changes.length > 0) await workspace.write(changes);
    await context.focusOn({ ...subtask, edited: new Map(changes.map(({ path, after }) => [path, after])) });
    const step = await propose({ files: subtask.files, orders: ordersFor(subtasks, index, changes), changes });
    const { outcome } = step;
    if (subtasks.length === 1 || outcome.kind === "unmet") return step;
    proposals.push(...step.proposals);
    if (outcome.kind === "changes") whole = combine(whole, outcome);
    else if (outcome.kind !== "no_change") return { outcome, proposals };
    else whole = { ...whole, notes: [...whole.notes, `Step ${index + 1} changed nothing: ${subtask.description}`] };
  }
  return { outcome: whole.changes.length > 0 ? whole : { kind: "no_change" }, proposals };
}

/** For a strategy that finds its own way from step to step. */
export function wholePlan(subtasks: readonly Subtask[]): PlanStep {
  return {
    files: subtasks.flatMap(({ files }) => files),
    orders: section("Plan:", describePlan(subtasks)),
    changes: [],
  };
}

function ordersFor(subtasks: readonly Subtask[], index: number, changes: readonly FileChange[]): string {
  // The index has no entry for a file that an earlier step made, so retrieval cannot show it.
  const created = changes.filter(({ before, after }) => !before && after)
    .map(({ path, after }) => section(`An earlier step made ${path}:`, clip(textOf(after), EARLIER_FILE_TOKENS)));
  // Nor does it know what a step added to another file, such as the function that this one is to call.
  const edited = changes.filter(({ path, before, after }) => before && after && !subtasks[index].files.includes(path))
    .map((change) =>
      section(`An earlier step wrote in ${change.path}:`, clip(addedLines(change), EARLIER_FILE_TOKENS))
    );
  return paragraphs(
    section("Plan:", describePlan(subtasks)),
    ...created,
    ...edited,
    subtasks.length > 1 && `${index > 0 ? "The steps before it are done. " : ""}Do only step ${index + 1} now.`,
  );
}

function addedLines({ before, after }: FileChange): string {
  const [oldText, newText] = [before, after].map(textOf);
  return diffLines(oldText, newText).filter(({ added }) => added).map(({ value }) => value).join("").trimEnd();
}

function combine(earlier: EditChanges, later: EditChanges): EditChanges {
  // A step's tests are judged against the user's files, so the last word on a file stands.
  const isOpen = (path: string): boolean => !later.changes.some((change) => change.path === path);
  const latest = (key: "newTests" | "editedTests"): string[] => [...earlier[key].filter(isOpen), ...later[key]];
  return {
    kind: "changes",
    changes: mergeChanges(earlier.changes, later.changes),
    notes: [...new Set([...earlier.notes, ...later.notes])],
    newTests: latest("newTests"),
    editedTests: latest("editedTests"),
  };
}
