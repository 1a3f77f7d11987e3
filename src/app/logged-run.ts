// The frame around a use case's work: its limits, and the raw log beside the caller as a reader of its events.
import type { Settings } from "../config/settings.ts";
import { ExitCode, InterruptedError } from "../core/errors.ts";
import { exitCodeOf, failureOf } from "../core/failure.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { RawLog, type RunOutcome } from "../store/raw-log.ts";
import type { ProjectCall } from "./call.ts";
import { limitsOf } from "./settings.ts";

export interface RunDescription<Result> {
  readonly command: string;
  readonly task?: string;
  readonly config?: Settings;
  readonly budget?: BudgetConfig;
  /** What the log keeps of the result, beyond the events. */
  outcome?(result: Result): Partial<RunOutcome>;
}

export async function loggedRun<Result>(
  { repo, signal, onEvent, steps, loggedAs }: ProjectCall,
  described: RunDescription<Result>,
  work: (run: RunContext) => Promise<Result>,
): Promise<Result> {
  const { command, task, config, budget, outcome } = { ...described, ...loggedAs };
  const limits = limitsOf(config, budget?.reservedTokens);
  const taskId = crypto.randomUUID();
  const log = await RawLog.open(repo, taskId, command, task);
  const emit: RunContext["emit"] = (event) => {
    log.record(event);
    onEvent(event);
  };
  // The user's files may have changed by now, so a log that fails must not hide the result.
  const close = (ending: RunOutcome): Promise<void> =>
    log.close(ending).catch((error) =>
      onEvent({ type: "warning", message: `This run was not fully logged: ${failureOf(error).message}` })
    );

  try {
    const run: RunContext = { repo, taskId, limits, emit, signal };
    const result = await work(steps?.attach(run) ?? run);
    await close({ exit_code: ExitCode.done, status: "done", ...outcome?.(result) });
    return result;
  } catch (thrown) {
    const cause = signal.aborted && !(thrown instanceof InterruptedError)
      ? new InterruptedError(undefined, { cause: thrown })
      : thrown;
    const error = failureOf(cause);
    await close({ exit_code: exitCodeOf(cause), status: error.kind, error });
    throw cause;
  }
}
