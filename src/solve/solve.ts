import { prepareTask, sizedForTools, sizePrompts, type TaskOptions } from "../context/prepared-task.ts";
import type { RunContext } from "../core/run-context.ts";
import { makePlan } from "../planning/plan.ts";
import type { PlanResult } from "../planning/types.ts";
import { sourceExceeds } from "../retrieval/hints/execution.ts";
import { IndexedTests } from "../retrieval/test-guide.ts";
import type { Baseline, Validator } from "../validation/types.ts";
import { createValidator } from "../validation/validator.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { finish, type Work } from "./finish.ts";
import { AttemptHistory } from "./history.ts";
import { intentOf, type Job } from "./job.ts";
import { runAttempts } from "./loop.ts";
import { courseFor } from "./mode.ts";
import { Refinements } from "./refinement.ts";
import { rescuePatch } from "./rescue.ts";
import { LONGEST_INSTRUCTIONS, StrategyChoice } from "./strategies/choice.ts";
import { TaskModel } from "./strategies/task-model.ts";
import type { SolveOptions, SolveResult } from "./types.ts";

/** Retrieves, generates, validates and retries in a workspace, then applies what the tests have shown to work. */
export async function solve(run: RunContext, options: SolveOptions): Promise<SolveResult> {
  run.emit({
    type: "solve.started",
    task: options.task,
    model: options.model.name,
    test_command: options.testCommand ?? null,
  });
  const result = await finish(await work(run, options));
  const { status, applied, attempts, files, patch, tokens } = result;
  run.emit({ type: "solve.completed", status, applied, attempts, files, patch, tokens });
  return result;
}

/** Plans from the context that a solve would start with, and edits nothing. */
export async function planOnly(run: RunContext, options: TaskOptions, voters: number): Promise<PlanResult> {
  await using prepared = await prepareTask(run, options, await sizePrompts(run, options, LONGEST_INSTRUCTIONS));
  return await makePlan(run, options, prepared, voters);
}

async function work(run: RunContext, options: SolveOptions): Promise<Work> {
  const sizing = await sizePrompts(run, options, LONGEST_INSTRUCTIONS);
  const isFollowUp = options.conversation !== undefined;
  const workspace = await openWorkspace(run, { ...options, isFollowUp });
  try {
    const validator = createValidator(run, workspace, { ...options, task: intentOf(options) });
    const { task, answers = [], conversation } = options;
    const tests = new IndexedTests(run, {
      ...options,
      task: [task, ...answers, conversation?.background ?? ""].join("\n").trim(),
    });
    const baseline = await runBaseline(run, validator, tests, options);
    const exclude = await tests.distractions(baseline.unrelated, baseline.failure);
    const course = courseFor(options, baseline);
    const sized = course === "agent" ? sizedForTools(sizing) : sizing;
    const isWorthTracing = baseline.targets.length > 0 && await sourceExceeds(run.repo, sized.allowance.sources);
    const executed = isWorthTracing ? await validator.trace() : undefined;
    await using prepared = await prepareTask(
      run,
      { ...options, exclude, executed },
      sized,
      baseline.failure || undefined,
    );
    await using strategies = new StrategyChoice(course, options.editFormat);
    const plan = options.quorum ? await makePlan(run, options, prepared, options.quorum) : null;
    const history = new AttemptHistory(run.emit, options.maxAttempts, options.candidates);
    const job: Job = {
      run,
      options,
      prepared,
      workspace,
      validator,
      baseline,
      history,
      plan,
      model: new TaskModel(options, prepared),
      strategies,
      refinements: new Refinements(run, prepared, history, options.maxRefinementLoops),
    };
    if (plan?.escalation) return { ...job, halt: { by: "question", escalation: plan.escalation } };
    if (plan?.status === "rejected") return { ...job, halt: { by: "quorum" } };
    const end = await runAttempts(job).catch((error) =>
      rescuePatch(run, history.worthKeeping?.tested?.patch ?? strategies.draft, error)
    );
    return { ...job, ...end };
  } finally {
    await workspace.close();
  }
}

async function runBaseline(
  run: RunContext,
  validator: Validator,
  tests: IndexedTests,
  options: SolveOptions,
): Promise<Baseline> {
  const { testCommand: command } = options;
  if (command !== undefined) run.emit({ type: "baseline.started", command });
  // In a follow-up the index exists, and is refreshed while the tests run, unless they run in the files that it reads.
  const refreshing = options.conversation && !options.inPlace ? options.refreshIndex?.() : undefined;
  const refreshed = refreshing?.catch(() => {});
  await validator.baseline().finally(() => refreshed);
  await (refreshing ?? options.refreshIndex?.());
  const baseline = await validator.consult(tests);
  if (command === undefined) return baseline;
  const { failing, targets, failure } = baseline;
  run.emit({ type: "baseline.completed", passed: failing.length === 0, targets, failure });
  return baseline;
}
