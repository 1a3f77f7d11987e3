import { throwIfInterrupted } from "./errors.ts";
import type { RunContext } from "./run-context.ts";

/** Lets a front end cancel the running step, such as an attempt, while the run goes on. */
export class Steps {
  #running: AbortController | undefined;
  #whole: AbortSignal | undefined;

  /** False when no step is running: then only the whole run can be interrupted. */
  cancel(): boolean {
    this.#running?.abort();
    return this.#running !== undefined;
  }

  /** The same run, whose signal also aborts when the step during which it was read is cancelled. */
  attach(run: RunContext): RunContext {
    this.#whole = run.signal;
    const current = (): AbortSignal => this.#running ? AbortSignal.any([run.signal, this.#running.signal]) : run.signal;
    return {
      ...run,
      get signal(): AbortSignal {
        return current();
      },
    };
  }

  /** Undefined when the step was cancelled. */
  async run<T>(work: () => Promise<T>): Promise<T | undefined> {
    const step = this.#running = new AbortController();
    try {
      return await work();
    } catch (error) {
      if (!step.signal.aborted) throw error;
      throwIfInterrupted(this.#whole);
      return undefined;
    } finally {
      this.#running = undefined;
    }
  }
}
