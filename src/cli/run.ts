// The frame around a command's work: its repository, its config, and the readers of its events.
import { loadConfig } from "../config/config-file.ts";
import type { Settings } from "../config/settings.ts";
import { CraError, ExitCode, InterruptedError } from "../core/errors.ts";
import { type BudgetConfig, createBudget, createRunLimits, DEFAULT_LIMITS, type RunLimits } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { findRepository } from "../git/repository.ts";
import type { RunOutcome } from "../store/raw-log.ts";
import { recoverInterrupted } from "../workspace/recover.ts";
import type { Invocation, Outcome } from "./command.ts";
import { describeFailure } from "./reporter.ts";

export interface Project {
  readonly repo: string;
  /** Undefined when there is no config file. */
  readonly config?: Settings;
}

/** Finds the repository, and first mends what a killed command left there. */
export async function openRepository({ flags, reporter }: Invocation): Promise<string> {
  const repo = await findRepository(flags.repo ?? Deno.cwd());
  for (const message of await recoverInterrupted(repo)) reporter.warn(message);
  return repo;
}

export async function openProject(invocation: Invocation): Promise<Project> {
  const repo = await openRepository(invocation);
  return { repo, config: await loadConfig(repo) };
}

export function budgetOf(project: Project, given: { context_window: number; reserved_tokens: number }): BudgetConfig {
  return createBudget(given.context_window, given.reserved_tokens, limitsOf(project));
}

/** The config's limits, in which the command's `reserved_tokens` is `reserved_output_tokens`. */
function limitsOf({ config = {} }: Project, reservedTokens?: number): RunLimits {
  const ceiling = config.max_tokens_per_prompt ?? DEFAULT_LIMITS.max_tokens_per_prompt;
  // A value that is only suggested must not make a low ceiling invalid.
  const suggested = config.reserved_output_tokens ?? Math.min(DEFAULT_LIMITS.reserved_output_tokens, ceiling >> 1);
  return createRunLimits({ ...config, reserved_output_tokens: reservedTokens ?? suggested });
}

/** Runs `work` with its events shown and kept in the raw log, along with how it ended. */
export async function loggedRun(
  invocation: Invocation,
  { budget, task, ...project }: Project & { budget?: BudgetConfig; task?: string },
  work: (run: RunContext) => Promise<Outcome>,
): Promise<Outcome> {
  const { command, reporter, signal } = invocation;
  const { repo } = project;
  const limits = limitsOf(project, budget?.reservedTokens);
  const taskId = crypto.randomUUID();
  const { RawLog } = await import("../store/raw-log.ts");
  const log = await RawLog.open(repo, taskId, command, task);
  const emit: RunContext["emit"] = (event) => {
    log.record(event);
    reporter.event(event);
  };
  // The user's files may have changed by now, so a log that fails must not hide the result.
  const close = (ending: RunOutcome): Promise<void> =>
    log.close(ending).catch((error) =>
      reporter.warn(`This run was not fully logged: ${describeFailure(error).message}`)
    );

  try {
    const outcome = await work({ repo, taskId, limits, emit, signal });
    await close({ exit_code: outcome.exitCode ?? ExitCode.done, status: "done", ...outcome.logged });
    return outcome;
  } catch (thrown) {
    const cause = signal.aborted ? new InterruptedError() : thrown;
    const error = describeFailure(cause);
    await close({
      exit_code: cause instanceof CraError ? cause.exitCode : ExitCode.environment,
      status: error.kind,
      error,
    });
    throw thrown;
  }
}
