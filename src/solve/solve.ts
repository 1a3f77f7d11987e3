import type { RunContext } from "../core/run-context.ts";
import { Conversation } from "./conversation.ts";
import { finish } from "./finish.ts";
import { type LoopResult, runAttempts } from "./loop.ts";
import { modelSize } from "./model-size.ts";
import { loadProjectNotes } from "./project-notes.ts";
import { clip, section } from "./prompt.ts";
import { TaskContext } from "./refinement.ts";
import { planRoom } from "./room.ts";
import { SEARCH_REPLACE } from "./search-replace.ts";
import type { SolveOptions, SolveResult } from "./types.ts";
import type { Baseline, Validator } from "./validation/types.ts";
import { createValidator } from "./validation/validator.ts";
import type { Workspace } from "./workspace/types.ts";
import { openWorkspace } from "./workspace/workspace.ts";

/** Retrieves, generates, validates and retries in a workspace, then applies what the tests have shown to work. */
export async function solve(run: RunContext, options: SolveOptions): Promise<SolveResult> {
  run.emit({ type: "solve.started", task: options.task, model: options.model.name, test_command: options.testCommand });
  const result = await finish(run, options, await work(run, options));
  const { status, applied, attempts, files, patch, tokens } = result;
  run.emit({ type: "solve.completed", status, applied, attempts, files, patch, tokens });
  return result;
}

async function work(run: RunContext, options: SolveOptions): Promise<LoopResult> {
  const { budget, model, stages, files, symbols } = options;
  const size = modelSize(model);
  const task = section("Task:", options.task);
  const notes = section("Project notes:", await loadProjectNotes(run));
  // Planned for the longer of the two formats' instructions, since `auto` may change between them.
  const room = planRoom(budget, size, { instructions: SEARCH_REPLACE, task, notes });

  const { copyIgnored, inPlace, workspaceHome: home } = options;
  const workspace = await openWorkspace(run, { copyIgnored, inPlace, home });
  try {
    const validator = validatorFor(run, workspace, options);
    const baseline = await runBaseline(run, validator, options.testCommand);
    const request = { task: options.task, budget, sourceTokens: room.sources, stages, files, symbols, model };
    await using context = await TaskContext.retrieve(
      run,
      { ...request, evidence: baseline.failure || undefined },
      options.maxRefinementLoops,
    );
    const conversation = new Conversation(options);
    const setting = { run, conversation, size, room, task, notes: clip(notes, room.notes), baseline };
    return await runAttempts({ setting, options, context, workspace, validator });
  } finally {
    await workspace.close();
  }
}

function validatorFor(run: RunContext, workspace: Workspace, options: SolveOptions): Validator {
  const { task, testCommand, lintCommand, setupCommand, testWrapper, targetTests, testTimeoutSeconds } = options;
  return createValidator(run, workspace, {
    task,
    testCommand: testCommand ?? undefined,
    lintCommand,
    setupCommand,
    testWrapper,
    targetTests,
    timeoutSeconds: testTimeoutSeconds,
  });
}

async function runBaseline(run: RunContext, validator: Validator, command: string | null): Promise<Baseline> {
  if (command === null) return await validator.baseline();
  run.emit({ type: "baseline.started", command });
  const baseline = await validator.baseline();
  const { failing, targets, failure } = baseline;
  run.emit({ type: "baseline.completed", passed: failing.length === 0, targets, failure });
  return baseline;
}
