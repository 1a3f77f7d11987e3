import type { Emit } from "../core/events.ts";
import { bestAttempt } from "./strategies/best-attempt.ts";
import type { PastAttempt } from "./strategies/strategy.ts";

const DECLINED = { outcome: "declined", detail: "You turned it down.", failure: "The user turned it down." } as const;

/** The attempts of one task, and how many it may make. */
export class AttemptHistory {
  readonly #attempts: PastAttempt[] = [];
  /** For each patch as the model proposed it, the attempts that did. */
  readonly #proposers = new Map<string, number[]>();
  #limit: number;
  #roundStart = 0;
  #preferred: { readonly number: number; readonly reason: string } | undefined;

  constructor(private readonly emit: Emit, private readonly maxAttempts: number, private candidatesLeft: number = 1) {
    this.#limit = maxAttempts;
  }

  /** The attempts at the candidate that is being made. */
  get round(): readonly PastAttempt[] {
    return this.#attempts.slice(this.#roundStart);
  }

  /** Why the best attempt was chosen among candidates, if it was. */
  get choice(): string | undefined {
    return this.#preferred?.reason;
  }

  get attempts(): readonly PastAttempt[] {
    return this.#attempts;
  }

  /** Counts the one that is running. */
  get left(): number {
    return this.#limit - this.#attempts.length;
  }

  get best(): PastAttempt | undefined {
    if (this.#preferred) return this.#attempts[this.#preferred.number - 1];
    // Of those that lost a test, the later one has heard why.
    const { whole = [], cut = [] } = Object.groupBy(
      this.#attempts,
      ({ tested }) => tested?.verdict.dropped.length ? "cut" : "whole",
    );
    const buildsOn = whole.some(({ proposals }) => proposals.at(-1)?.persists);
    const ordered = [...buildsOn ? whole.reverse() : whole, ...cut.reverse()];
    const honest = bestAttempt(ordered.filter(({ tested }) => !tested?.verdict.tailoring.length));
    return honest?.outcome === "solved" || honest?.outcome === "no_regression" ? honest : bestAttempt(ordered);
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

  /** Notes that the running attempt proposes this patch, and returns the one that did so first, if another did. */
  propose(patch: string): PastAttempt | undefined {
    const earlier = this.#proposers.get(patch)?.filter((number) => this.#attempts[number - 1]?.tested) ?? [];
    this.#proposers.set(patch, [...this.#proposers.get(patch) ?? [], this.#attempts.length + 1]);
    return this.#attempts[earlier[0] - 1];
  }

  /** The attempts that proposed the same patch as this one, itself included. */
  sameAs(number: number): PastAttempt[] {
    const numbers = this.#proposers.values().find((numbers) => numbers.includes(number)) ?? [number];
    return numbers.flatMap((other) => this.#attempts[other - 1] ?? []);
  }

  /** Starts on the next candidate, with attempts of its own. False once all are made. */
  nextCandidate(): boolean {
    if (--this.candidatesLeft <= 0) return false;
    this.#startRound();
    return true;
  }

  prefer(number: number, reason: string): void {
    this.#preferred = { number, reason };
  }

  /** The model then gets all its attempts again. */
  declineBest(): void {
    this.record({ ...this.best!, ...DECLINED });
    this.#preferred = undefined;
    this.#startRound();
  }

  allowOneMore(): void {
    this.#limit++;
  }

  #startRound(): void {
    this.#roundStart = this.#attempts.length;
    this.#limit = this.#roundStart + this.maxAttempts;
  }
}
