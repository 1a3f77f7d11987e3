import type { PreparedTask } from "../context/prepared-task.ts";
import { taskSection } from "../context/sections.ts";
import { paragraphs } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import type { PlanResult } from "../planning/types.ts";
import type { Baseline, Validator } from "../validation/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { Workspace } from "../workspace/types.ts";
import type { AttemptHistory } from "./history.ts";
import type { Refinements } from "./refinement.ts";
import type { StrategyChoice } from "./strategies/choice.ts";
import type { Attempt, Means } from "./strategies/strategy.ts";
import type { TaskModel } from "./strategies/task-model.ts";
import type { SolveOptions } from "./types.ts";

const DEFAULT_MAX_STEPS = 40;

/** All that the attempts at one task share. */
export interface Job {
  readonly run: RunContext;
  readonly options: SolveOptions;
  readonly prepared: PreparedTask;
  readonly model: TaskModel;
  readonly strategies: StrategyChoice;
  readonly workspace: Workspace;
  readonly validator: Validator;
  readonly baseline: Baseline;
  readonly history: AttemptHistory;
  readonly refinements: Refinements;
  /** Set if a quorum was asked. */
  readonly plan: PlanResult | null;
}

export interface PlanStep {
  /** The files that the plan names for this step. */
  readonly files: readonly string[];
  /** What a prompt says of the plan and this step of it. */
  readonly orders: string;
  /** What the steps before it have changed. */
  readonly changes: readonly FileChange[];
}

/** The words by which the guards judge what is asked for. "Do that" asks for what was proposed. */
export function intentOf({ task, conversation }: SolveOptions): string {
  return conversation?.proposal ?? task;
}

/** The job as a strategy sees it now. */
export function attemptAt(job: Job, step?: PlanStep): Attempt {
  const { run, options, model, baseline, workspace, prepared: { context, size, allowance, projectNotes, notesFor } } =
    job;
  const changes = step?.changes ?? [];
  const created = changes.filter(({ before }) => !before).map(({ path }) => path);
  const kept = workspace.paths.filter((path) => !changes.some((change) => change.path === path && !change.after));
  const scope = {
    task: intentOf(options),
    root: workspace.root,
    paths: [...kept, ...created].sort(),
    submodules: workspace.submodules,
    absentPaths: workspace.absentPaths,
    gate: run.gate,
    earlierChanges: changes,
    shownPaths: [...context.current.files.map(({ path }) => path), ...created],
    allowTestEdits: options.allowTestEdits ?? false,
    testCommand: options.testCommand,
    testDir: baseline.testDir,
  };
  const task = paragraphs(taskSection(context), step?.orders);
  const known = { context: context.current, requested: job.refinements.requested, history: job.history.attempts };
  const lastEdited = known.history.at(-1)?.tested?.edit.changes ?? [];
  const round = known.history.length - job.history.round.length;
  return {
    run,
    model,
    size,
    allowance,
    notes: notesFor([...step?.files ?? [], ...lastEdited.map(({ path }) => path)]),
    projectNotes,
    notesFor,
    baseline,
    task,
    scope,
    inquiry: context,
    round,
    planned: step?.files,
    means: meansOf(job),
    ...known,
  };
}

function meansOf({ options, workspace, validator }: Job): Means {
  const { maxSteps = DEFAULT_MAX_STEPS, steps, askUser, timeoutSeconds, tools } = options;
  const [fork, executorIn] = [workspace.fork, validator.executorIn];
  return { maxSteps, steps, askUser, timeoutSeconds, tools, fork, executorIn };
}
