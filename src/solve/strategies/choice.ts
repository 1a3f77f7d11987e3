import { memoize } from "../../core/maps.ts";
import type { EditFormat } from "../../core/solve-events.ts";
import { SEARCH_REPLACE } from "./blocks/strategy.ts";
import { isGood } from "./past-attempts.ts";
import { STRATEGIES } from "./registry.ts";
import type { Attempt, Strategy } from "./strategy.ts";

/** The context is sized for the longest instructions, since `auto` may change between strategies. */
export const LONGEST_INSTRUCTIONS: string = SEARCH_REPLACE;

export interface Chosen {
  readonly format: EditFormat;
  readonly strategy: Strategy;
}

export type Course = "pipeline" | "pipeline, then agent" | "agent";

/** The strategy of `--mode agent`, which is no value of `--edit-format`. */
export const AGENT: EditFormat = "agent";

/** The strategies of one task, and what `auto` means. */
export class StrategyChoice implements AsyncDisposable {
  readonly #made: Strategy[] = [];
  readonly #named = memoize(async (format: EditFormat): Promise<Chosen> => {
    const strategy = (await (format === AGENT ? import("./agent/strategy.ts") : STRATEGIES[format]())).createStrategy();
    this.#made.push(strategy);
    return { format, strategy };
  });

  constructor(readonly course: Course, private readonly asked: EditFormat = "auto") {}

  get steps(): number {
    return this.#made.reduce((sum, { steps = 0 }) => sum + steps, 0);
  }

  get draft(): string | undefined {
    return this.#made.find(({ draft }) => draft)?.draft;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const strategy of this.#made) await strategy[Symbol.asyncDispose]?.();
  }

  /** `files` are those that a step of the plan is to change. */
  async choose(attempt: Attempt, files: readonly string[] = []): Promise<Chosen> {
    const isTakenOver = this.course === "pipeline, then agent" && attempt.history.some((past) => !isGood(past));
    if (this.course === "agent" || isTakenOver) return await this.#named(AGENT);
    if (this.asked !== "auto") return await this.#named(this.asked);
    const preferred = await this.#named(preferredFormat(attempt));
    return await preferred.strategy.reaches?.(attempt, files) ?? true ? preferred : await this.#named("search-replace");
  }
}

/** That of the model's size, and the other one after a malformed reply. */
function preferredFormat({ history, size }: Attempt): EditFormat {
  const last = history.at(-1);
  if (!last) return formatFor(size);
  return last.outcome === "malformed" ? otherFormat(last.format) : last.format;
}

export function formatFor(size: Attempt["size"]): EditFormat {
  return size === "large" ? "search-replace" : "function";
}

export function otherFormat(format: EditFormat): EditFormat {
  return format === "function" ? "search-replace" : "function";
}
