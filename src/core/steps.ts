import { throwIfInterrupted } from "./errors.ts";
import type { RunContext } from "./run-context.ts";

/** Lets a front end cancel the innermost running step, such as an attempt, and correct the model while the run goes on. */
export class Steps {
  /** The outermost first. */
  readonly #running: AbortController[] = [];
  #corrections: string[] = [];
  #whole: AbortSignal | undefined;

  /** False when no step is running: then only the whole run can be interrupted. */
  cancel(): boolean {
    this.#running.at(-1)?.abort();
    return this.#running.length > 0;
  }

  /** Queues words of the user's, which the model is given before its next reply. */
  steer(text: string): void {
    this.#corrections.push(text);
  }

  get hasCorrections(): boolean {
    return this.#corrections.length > 0;
  }

  /** Those that are left when the run has ended came too late for it. */
  takeCorrections(): string[] {
    return this.#corrections.splice(0);
  }

  /** The same run, whose signal also aborts when the step during which it was read is cancelled. */
  attach(run: RunContext): RunContext {
    this.#whole = run.signal;
    const current = (): AbortSignal =>
      this.#running.length > 0
        ? AbortSignal.any([run.signal, ...this.#running.map(({ signal }) => signal)])
        : run.signal;
    return {
      ...run,
      get signal(): AbortSignal {
        return current();
      },
    };
  }

  /** Undefined when the step was cancelled. */
  async run<T>(work: () => Promise<T>): Promise<T | undefined> {
    const step = new AbortController();
    this.#running.push(step);
    try {
      return await work();
    } catch (error) {
      if (!step.signal.aborted) throw error;
      throwIfInterrupted(this.#whole);
      return undefined;
    } finally {
      this.#running.pop();
    }
  }
}
