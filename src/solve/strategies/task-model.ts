import type { CallSettings } from "../../context/model-calls.ts";
import { copiesCode } from "../../context/model-size.ts";
import type { PreparedTask, TaskOptions } from "../../context/prepared-task.ts";
import { gapsSection } from "../../context/sections.ts";
import type { BudgetConfig } from "../../core/limits.ts";
import { paragraphs } from "../../core/prompt-text.ts";
import { fitAsIs, fitFirst, fitPrompt, type FittedPrompt, type Prompt } from "../../models/fit-prompt.ts";
import type { GenerateRequest, Model, Reply } from "../../models/types.ts";

export interface Call extends Omit<CallSettings, "temperature" | "seed"> {
  /** How often the model has been asked much the same thing, to no avail. */
  readonly retries?: number;
}

const WARMING = 0.4;
const WARMEST = 1;
/** Keeps the retries of one seed apart from the first tries of the next. */
const SEED_STRIDE = 1_000_003;
const SEED_LIMIT = 2 ** 31;

/** The model as a strategy calls it: each prompt gains what recovery has to say, and a retry is sampled anew. */
export class TaskModel {
  readonly capabilities: Model["capabilities"];
  readonly budget: BudgetConfig;
  readonly copiesCode: boolean;

  constructor(private readonly options: TaskOptions, private readonly prepared: PreparedTask) {
    this.capabilities = options.model.capabilities;
    this.budget = options.budget;
    this.copiesCode = copiesCode(options.model);
  }

  fit(prompt: Prompt): Promise<FittedPrompt> {
    return fitPrompt(this.options.model, this.budget, this.#withRecovered(prompt));
  }

  /** Undefined if the budget cannot hold the parts that are never cut. */
  fitWhole(prompt: Prompt): Promise<FittedPrompt | undefined> {
    return fitFirst(this.options.model, this.budget, [this.#withRecovered(prompt)]);
  }

  /** With nothing cut or added, if it takes at most `limit` tokens. */
  fitAsIs(prompt: Prompt, limit: number): Promise<FittedPrompt | undefined> {
    return fitAsIs(this.options.model, this.budget, prompt, limit);
  }

  /** What recovery has looked for in vain. */
  get gaps(): readonly string[] {
    return this.prepared.recovery.ledger.openGaps;
  }

  send(prompt: FittedPrompt, { retries = 0, ...call }: Call): Promise<Reply> {
    return this.prepared.calls.send(this.options.model, prompt, { ...call, ...this.#sampling(retries) });
  }

  #withRecovered({ parts, ...prompt }: Prompt): Prompt {
    const { context: { current: { files } }, recovery: { ledger } } = this.prepared;
    // A strategy that shows only definitions of code would lose a recovered document.
    const documents = files.filter(({ path, definitions, text }) =>
      ledger.files.includes(path) && definitions.every(({ kind }) => kind === "section") &&
      !parts.sources?.includes(text.trimEnd())
    );
    const sources = paragraphs(parts.sources, ...documents.map(({ text }) => text));
    return { ...prompt, files, parts: { ...parts, sources, open_gaps: gapsSection(ledger.openGaps) } };
  }

  #sampling(retries: number): Pick<GenerateRequest, "temperature" | "seed"> {
    const { temperature = 0, seed } = this.options;
    if (retries === 0) return { temperature, seed };
    return {
      temperature: Math.max(temperature, Math.min(WARMEST, temperature + WARMING * retries)),
      seed: ((seed ?? Math.floor(Math.random() * SEED_LIMIT)) + retries * SEED_STRIDE) % SEED_LIMIT,
    };
  }
}
