import type { Emit } from "../core/events.ts";
import { bestAttempt } from "./strategies/best-attempt.ts";
import type { PastAttempt } from "./strategies/strategy.ts";

const DECLINED = { outcome: "declined", detail: "You turned it down.", failure: "The user turned it down." } as const;

/** The attempts of one task, and how many it may make. */
export class AttemptHistory {
  readonly #attempts: PastAttempt[] = [];
  #limit: number;

  constructor(private readonly emit: Emit, private readonly maxAttempts: number) {
    this.#limit = maxAttempts;
  }

  get attempts(): readonly PastAttempt[] {
    return this.#attempts;
  }

  /** Counts the one that is running. */
  get left(): number {
    return this.#limit - this.#attempts.length;
  }

  get best(): PastAttempt | undefined {
    return bestAttempt(this.#attempts);
  }

  /** The best patch that the tests did not refuse, or else the last that the user did. */
  get worthKeeping(): PastAttempt | undefined {
    const { best } = this;
    return best && best.outcome !== "failed" ? best : this.#attempts.findLast(({ outcome }) => outcome === "declined");
  }

  /** Announces the next attempt, and returns its number. */
  start(format: PastAttempt["format"]): number {
    const attempt = this.#attempts.length + 1;
    this.emit({ type: "attempt.started", attempt, max_attempts: this.#limit, format });
    return attempt;
  }

  record(attempt: PastAttempt): void {
    const { number, outcome, detail, failure } = this.#attempts[attempt.number - 1] = attempt;
    this.emit({ type: "attempt.completed", attempt: number, outcome, detail, failure });
  }

  /** The model then gets all its attempts again. */
  declineBest(): void {
    this.record({ ...this.best!, ...DECLINED });
    this.#limit = this.#attempts.length + this.maxAttempts;
  }

  allowOneMore(): void {
    this.#limit++;
  }
}
