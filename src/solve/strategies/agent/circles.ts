// Notices an agent that repeats itself.
import { hash } from "node:crypto";
import type { Handled } from "../../../tools/toolbox.ts";
import type { FileChange } from "../../../workspace/file-change.ts";

/** How many calls in a row may bring nothing new, and how many steps in a row may hold no usable call. */
const PATIENCE = { calls: 6, steps: 6 } as const;
/** One reply may hold all of those calls, and the model is to have been told before it is stopped. */
const LEAST_STALE_STEPS = 3;

/**
 * A call is stale if it was made before on the very same files, so edits that undo each other are stale too. So is one
 * that is made again at once, though it may add the same line each time.
 */
export class Circles {
  readonly #made = new Set<string>();
  #files = "";
  #lastCall = "";
  #staleCalls = 0;
  #staleSteps = 0;
  #idleSteps = 0;

  get isStuck(): boolean {
    return (this.#staleCalls >= PATIENCE.calls && this.#staleSteps >= LEAST_STALE_STEPS) ||
      this.#idleSteps >= PATIENCE.steps;
  }

  /** How long nothing has come of the model's replies. */
  get depth(): number {
    return Math.max(this.#staleSteps, this.#idleSteps - 1, 0);
  }

  filesAre(changes: readonly FileChange[]): void {
    this.#files = changes.map(({ path, after }) => `${path} ${after && hash("sha1", after)}`).join("\n");
  }

  /** Call it before `filesAre` hears what the call did. */
  isStale({ title, given, status }: Handled): boolean {
    if (status === "stopped") return false;
    const call = JSON.stringify([title, given]);
    const key = hash("sha1", this.#files + call);
    const isStale = this.#made.has(key) || call === this.#lastCall;
    this.#made.add(key);
    this.#lastCall = call;
    this.#staleCalls = isStale ? this.#staleCalls + 1 : 0;
    return isStale;
  }

  noteStep(handled: readonly Handled[]): void {
    this.#staleSteps = this.#staleCalls >= Math.max(1, handled.length) ? this.#staleSteps + 1 : 0;
    this.#idleSteps = handled.some(({ status }) => status !== "invalid") ? 0 : this.#idleSteps + 1;
  }

  /** The user or the tests have had their say, which is a reason to try again. */
  forgive(): void {
    this.#staleCalls = this.#staleSteps = this.#idleSteps = 0;
  }
}
