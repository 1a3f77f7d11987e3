import { UsageError } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { fitPrompt, type FittedPrompt, type Prompt } from "../models/fit-prompt.ts";
import type { GenerateRequest, Model, Reply, Usage } from "../models/types.ts";
import type { SolveOptions } from "./types.ts";

export interface Call
  extends Pick<GenerateRequest, "purpose" | "choices" | "schema" | "recite" | "stop" | "isComplete"> {
  /** Lowers the cap on the reply from the reserved tokens. */
  readonly maxTokens?: number;
  /** How often the model has been asked much the same thing, to no avail. */
  readonly retries?: number;
}

const WARMING = 0.4;
const WARMEST = 1;
/** Keeps the retries of one seed apart from the first tries of the next. */
const SEED_STRIDE = 1_000_003;
const SEED_LIMIT = 2 ** 31;

/** Every call that one run makes to its model: within budget, counted, and sampled anew on a retry. */
export class Conversation {
  readonly #options: SolveOptions;
  #usage: Usage = { prompt: 0, completion: 0 };

  constructor(options: SolveOptions) {
    this.#options = options;
  }

  get capabilities(): Model["capabilities"] {
    return this.#options.model.capabilities;
  }

  get budget(): BudgetConfig {
    return this.#options.budget;
  }

  get usage(): Usage {
    return this.#usage;
  }

  fit(prompt: Prompt): Promise<FittedPrompt> {
    return fitPrompt(this.#options.model, this.budget, prompt);
  }

  /** Undefined if the budget cannot hold the parts that are never cut. */
  fitWhole(prompt: Prompt): Promise<FittedPrompt | undefined> {
    return this.fit(prompt).catch((error: unknown) => {
      if (error instanceof UsageError) return undefined;
      throw error;
    });
  }

  async send({ messages, prefill }: FittedPrompt, call: Call): Promise<Reply> {
    const { retries = 0, maxTokens = Infinity, choices, schema, ...request } = call;
    const reply = await this.#options.model.generate({
      ...request,
      ...this.capabilities.constrain ? { choices, schema } : {},
      ...this.#sampling(retries),
      messages,
      prefill,
      maxTokens: Math.min(maxTokens, this.budget.reservedTokens),
    });
    const { prompt, completion } = this.#usage;
    this.#usage = { prompt: prompt + reply.usage.prompt, completion: completion + reply.usage.completion };
    return reply;
  }

  #sampling(retries: number): Pick<GenerateRequest, "temperature" | "seed"> {
    const { temperature = 0, seed } = this.#options;
    if (retries === 0) return { temperature, seed };
    return {
      temperature: Math.max(temperature, Math.min(WARMEST, temperature + WARMING * retries)),
      seed: ((seed ?? Math.floor(Math.random() * SEED_LIMIT)) + retries * SEED_STRIDE) % SEED_LIMIT,
    };
  }
}
