// The frame around a use case's work: its limits, its gate, and the raw log beside the caller as a reader of its events.
import type { Settings } from "../config/settings.ts";
import { CraError, ExitCode, InterruptedError } from "../core/errors.ts";
import type { CraEvent } from "../core/events.ts";
import { exitCodeOf, failureOf } from "../core/failure.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { secretsInTask } from "../secrets/known-values.ts";
import { type LoggedEvent, RawLog, type RunOutcome } from "../store/raw-log.ts";
import type { ProjectCall } from "./call.ts";
import { gateFor, learnFrom, tellWithheld } from "./run-gate.ts";
import { limitsOf } from "./settings.ts";

export interface RunDescription<Result> {
  readonly command: string;
  readonly task?: string;
  /** The user's answers to an earlier run's questions. */
  readonly answers?: readonly string[];
  readonly config?: Settings;
  /** Those in force, whose commands may hold keys. */
  readonly settings?: Settings;
  readonly budget?: BudgetConfig;
  /** What the log keeps of the result, beyond the events. */
  outcome?(result: Result): Partial<RunOutcome>;
}

/** Our own words, or a model's in pieces. */
const UNGATED: ReadonlySet<CraEvent["type"]> = new Set(["progress", "model.delta", "model.reasoning"]);
/** A caller may apply it, so only the log's copy is redacted. */
const EXACT = "patch";

export async function loggedRun<Result>(
  call: ProjectCall,
  described: RunDescription<Result>,
  work: (run: RunContext) => Promise<Result>,
): Promise<Result> {
  const { repo, signal, onEvent, steps, loggedAs } = call;
  const { command, task, answers = [], config, settings, budget, outcome } = { ...described, ...loggedAs };
  const limits = limitsOf(config, budget?.reservedTokens);
  const taskId = crypto.randomUUID();
  const gate = gateFor(call, config, call.defaults, settings);
  gate.learn([task ?? "", ...answers].flatMap(secretsInTask));
  // A run without a task handles no text of the project's, unless it opens the gate itself. Whoever needs it open
  // waits for that, and hears of a failure.
  const opened = task === undefined ? undefined : gate.open().catch(() => {});
  // The first prompt waits for this, and git can work on it while the index is refreshed.
  const history = settings?.model ? opened?.then(() => gate.openHistory()).catch(() => {}) : undefined;
  const forLog = async (event: LoggedEvent): Promise<LoggedEvent> => {
    await opened;
    return gate.cleanAll(event);
  };
  const log = await RawLog.open(repo, taskId, command, task, forLog).catch(async (error) => {
    await Promise.all([opened, history]);
    throw error;
  });
  const pass = (event: CraEvent): void => {
    log.record(event);
    onEvent(UNGATED.has(event.type) ? event : gate.cleanAll(event, EXACT));
  };
  const emit: RunContext["emit"] = (event) => {
    learnFrom(gate, event);
    tellWithheld(gate, pass);
    pass(event);
  };
  // The user's files may have changed by now, so a log that fails must not hide the result.
  const close = (ending: RunOutcome): Promise<void> => {
    tellWithheld(gate, pass);
    return log.close(ending).catch((error) =>
      onEvent({ type: "warning", message: `This run was not fully logged: ${failureOf(error).message}` })
    );
  };

  try {
    const run: RunContext = { repo, taskId, limits, emit, signal, gate };
    const worked = await work(steps?.attach(run) ?? run);
    if (opened) await gate.open();
    const result = gate.cleanAll(worked, EXACT);
    await close({ exit_code: ExitCode.done, status: "done", ...outcome?.(result) });
    return result;
  } catch (thrown) {
    const cause = signal.aborted && !(thrown instanceof InterruptedError)
      ? new InterruptedError(undefined, { cause: thrown })
      : thrown;
    await Promise.all([opened, history]);
    if (cause instanceof CraError) cause.reword(gate.clean);
    const error = failureOf(cause);
    await close({ exit_code: exitCodeOf(cause), status: error.kind, error });
    throw cause;
  }
}
