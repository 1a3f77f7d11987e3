import { addUsage } from "../context/model-calls.ts";
import type { PlanResult } from "../context/recovery/types.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Baseline, Validator } from "../validation/types.ts";
import { createValidator } from "../validation/validator.ts";
import type { Workspace } from "../workspace/types.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { BriefedConversation } from "./briefed-conversation.ts";
import { brief, layOut, planWith } from "./briefing.ts";
import { finish, type Work } from "./finish.ts";
import { AttemptLoop } from "./loop.ts";
import type { Halt } from "./refinement.ts";
import type { SolveOptions, SolveResult } from "./types.ts";

/** Retrieves, generates, validates and retries in a workspace, then applies what the tests have shown to work. */
export async function solve(run: RunContext, options: SolveOptions): Promise<SolveResult> {
  run.emit({ type: "solve.started", task: options.task, model: options.model.name, test_command: options.testCommand });
  const result = await finish(run, options, await work(run, options));
  const { status, applied, attempts, files, patch, tokens } = result;
  run.emit({ type: "solve.completed", status, applied, attempts, files, patch, tokens });
  return result;
}

async function work(run: RunContext, options: SolveOptions): Promise<Work> {
  const layout = await layOut(run, options);
  const { copyIgnored, inPlace, workspaceHome: home, quorum } = options;
  const workspace = await openWorkspace(run, { copyIgnored, inPlace, home });
  try {
    const validator = validatorFor(run, workspace, options);
    const baseline = await runBaseline(run, validator, options.testCommand);
    await using briefing = await brief(run, options, layout, baseline.failure || undefined);
    const plan = quorum ? await planWith(run, options, briefing, quorum) : null;
    const halt = plan && haltAfter(plan);
    const conversation = new BriefedConversation(run, options, briefing);
    const setting = { run, options, briefing, conversation, baseline, workspace, validator, subtasks: plan?.subtasks };
    const result = halt ? { history: [], halt } : await new AttemptLoop(setting).run();
    return { ...result, baseline, plan, usage: addUsage(conversation.usage, briefing.counsel.usage) };
  } finally {
    await workspace.close();
  }
}

function haltAfter({ status, escalation }: PlanResult): Halt | undefined {
  return escalation ? { by: "question", escalation } : status === "rejected" ? { by: "quorum" } : undefined;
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
