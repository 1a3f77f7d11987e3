import type { RequestOutcome } from "../../core/recovery-events.ts";

const MET: readonly RequestOutcome["status"][] = ["recovered", "already_shown"];

/** What one run has asked for, and what it still lacks. */
export class Ledger {
  readonly #history: RequestOutcome[] = [];
  readonly #unmet = new Set<string>();
  readonly #explanations = new Map<string, string>();

  get history(): readonly RequestOutcome[] {
    return this.#history;
  }

  /** The targets of the needs that are not met. */
  get unmet(): string[] {
    return [...this.#unmet];
  }

  /** The files that recovery has added to the context. */
  get files(): string[] {
    return [...new Set(this.#history.flatMap(({ status, files }) => status === "recovered" ? files : []))];
  }

  /** The needs that are not met, each with a model's explanation where there is one. */
  get openGaps(): string[] {
    return this.unmet.map((target) => {
      const explanation = this.#explanations.get(target);
      return explanation ? `${target} [A model's explanation, not from this repository: ${explanation}]` : target;
    });
  }

  /** Only what a model asked for can be a gap to tell it of. */
  record(outcomes: readonly RequestOutcome[], byModel: boolean): void {
    this.#history.push(...outcomes);
    for (const outcome of outcomes) {
      if (MET.includes(outcome.status)) this.#unmet.delete(outcome.target);
      else if (byModel && outcome.status !== "repeated") this.#unmet.add(outcome.target);
    }
  }

  explain(outcome: RequestOutcome, explanation: string): RequestOutcome {
    this.#explanations.set(outcome.target, explanation);
    return { ...outcome, status: "explained", detail: `${outcome.detail}; a model explained it` };
  }

  /** The user has answered for all of them. */
  closeGaps(): void {
    this.#unmet.clear();
  }
}
