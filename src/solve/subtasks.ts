// One attempt at a plan: each subtask is retrieved for and edited on top of those before it.
import { diffLines } from "diff";
import type { TaskContext } from "../context/task-context.ts";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import type { Subtask } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { EditFormat } from "../core/solve-events.ts";
import { compareText } from "../core/text.ts";
import type { DefinitionRewrite, EditChanges } from "../edits/types.ts";
import { describePlan } from "../planning/planner.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Attempt, Brief, Proposal } from "./attempt.ts";
import { chooseFormat } from "./strategies/choice.ts";
import { findCandidates } from "./strategies/function/candidates.ts";

export interface Stepwise {
  readonly run: RunContext;
  readonly context: TaskContext;
  readonly workspace: Workspace;
  readonly subtasks: readonly Subtask[];
}

export interface Assignment {
  /** The files that the plan names for this step. */
  readonly files: readonly string[];
  /** What a prompt says of the plan and this step of it. */
  readonly orders: string;
  /** What the steps before it have changed. */
  readonly changes: readonly FileChange[];
}

type Proposer = (assignment: Assignment) => Promise<Proposal>;

const EARLIER_FILE_TOKENS = 400;

/** The edits of all subtasks as one, or else what came of the first that has none to give. */
export async function proposeInSteps(stepwise: Stepwise, propose: Proposer): Promise<Proposal> {
  const proposal = await takeSteps(stepwise, propose);
  // Not in a `finally`: the errors of a cancelled attempt are dropped, and a reset's may say where a user's file went.
  await stepwise.workspace.reset();
  return proposal;
}

async function takeSteps({ run, context, workspace, subtasks }: Stepwise, propose: Proposer): Promise<Proposal> {
  let whole: EditChanges = { kind: "changes", changes: [], notes: [], newTests: [], editedTests: [] };
  const written: DefinitionRewrite[] = [];
  for (const [index, subtask] of subtasks.entries()) {
    const { changes } = whole;
    run.emit({ type: "subtask.started", number: index + 1, total: subtasks.length, ...subtask });
    if (changes.length > 0) await workspace.write(changes);
    await context.focusOn({ ...subtask, edited: new Map(changes.map(({ path, after }) => [path, after])) });
    const proposal = await propose({ files: subtask.files, orders: ordersFor(subtasks, index, changes), changes });
    // A plan of one step keeps what the `function` format builds on in later attempts.
    if (subtasks.length === 1) return proposal;
    written.push(...proposal.written ?? []);
    if (proposal.outcome.kind === "changes") whole = combine(whole, proposal.outcome);
    else if (proposal.outcome.kind !== "no_change") return ending(proposal.outcome, written);
    else whole = { ...whole, notes: [...whole.notes, `Step ${index + 1} changed nothing: ${subtask.description}`] };
  }
  return ending(whole.changes.length > 0 ? whole : { kind: "no_change" }, written);
}

/** What `auto` means for one step, which has a context and files of its own. */
export async function formatOfStep({ files }: Assignment, brief: Brief): Promise<EditFormat> {
  const format = await chooseFormat("auto", brief);
  if (format !== "function" || files.length === 0) return format;
  // With nothing to rewrite in the step's files, the model would be made to rewrite something else.
  return (await findCandidates(brief)).some(({ path }) => files.includes(path)) ? format : "search-replace";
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
      section(`An earlier step made ${path}:`, clip(new TextDecoder().decode(after), EARLIER_FILE_TOKENS))
    );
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
  const [oldText, newText] = [before, after].map((bytes) => new TextDecoder().decode(bytes));
  return diffLines(oldText, newText).filter(({ added }) => added).map(({ value }) => value).join("").trimEnd();
}

function combine(earlier: EditChanges, later: EditChanges): EditChanges {
  const changes = new Map(earlier.changes.map((change) => [change.path, change]));
  for (const change of later.changes) {
    const first = earlier.changes.find(({ path }) => path === change.path) ?? change;
    // A file that is moved twice comes from its first place, and one that stood there before from nowhere.
    const source = change.renamedFrom ?? first.renamedFrom;
    const origin = earlier.changes.find(({ path }) => path === source)?.renamedFrom ?? source;
    changes.set(change.path, { ...first, after: change.after, renamedFrom: first.before ? undefined : origin });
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
