import type { Settings } from "../config/settings.ts";
import { NeedsInputError } from "../core/errors.ts";
import { size } from "../core/format.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import { Turns } from "../core/turns.ts";
import type { Model, ModelSettings } from "../models/types.ts";
import { gatedModel } from "../secrets/gated-model.ts";

export type NamedModel = Settings & { readonly model: string };
type AskToDownload = (question: { description: string; bytes: number }) => Promise<boolean>;

export interface Wanted {
  readonly models: readonly NamedModel[];
  readonly budget: BudgetConfig;
  readonly download: AskToDownload | undefined;
}

/** The wanted models in their order, each reporting to the run that borrowed it. */
export interface Loan extends Disposable {
  readonly models: readonly Model[];
}

interface OpenModel {
  readonly model: Model;
  loans: number;
}

/** A project's open models. One is opened anew only if its settings have changed. */
export class ModelPool {
  readonly #open = new Map<string, OpenModel>();
  readonly #turns = new Turns();

  borrow(run: RunContext, { models, budget, download = refuseDownload }: Wanted): Promise<Loan> {
    return this.#turns.take(async () => {
      const { lentTo, openModel } = await import("../models/open.ts");
      const { gate } = run;
      await gate?.open();
      // It is read while the model loads and the first tests run. The first prompt waits for it.
      gate?.openHistory().catch(() => {});
      const wanted = models.map((settings) => modelSettings(settings, download));
      const keys = wanted.map((settings) => JSON.stringify([settings, budget]));
      for (const [at, key] of keys.entries()) {
        if (this.#open.has(key)) continue;
        // Those that nobody uses go first, since an embedded model holds gigabytes.
        await this.#close((other, { loans }) => loans === 0 && !keys.includes(other));
        this.#open.set(key, { model: await openModel(run, wanted[at], budget), loans: 0 });
      }
      const lent = keys.map((key) => this.#open.get(key)!);
      for (const open of lent) open.loans++;
      return {
        models: lent.map(({ model }) => gate ? gatedModel(lentTo(run, model), gate) : lentTo(run, model)),
        [Symbol.dispose]: () => lent.forEach((open) => open.loans--),
      };
    });
  }

  close(): Promise<void> {
    return this.#turns.take(() => this.#close(() => true));
  }

  async #close(isChosen: (key: string, open: OpenModel) => boolean): Promise<void> {
    for (const [key, open] of this.#open) {
      if (!isChosen(key, open)) continue;
      this.#open.delete(key);
      await open.model.close();
    }
  }
}

export function modelSettings(settings: NamedModel, download: AskToDownload): ModelSettings {
  const { model: name, provider, think, temperature, seed, models = {} } = settings;
  return {
    name,
    provider,
    baseUrl: settings.base_url,
    think,
    thinkBudget: settings.think_budget,
    override: Object.hasOwn(models, name) ? models[name] : undefined,
    idleTimeoutSeconds: settings.idle_timeout,
    temperature,
    seed,
    confirmDownload: (description, bytes) => download({ description, bytes }),
  };
}

const refuseDownload: AskToDownload = ({ description, bytes }) => {
  throw new NeedsInputError(`${description} is not downloaded yet (${size(bytes)}).`, {
    hint: "Pass an askUser whose `download` agrees.",
  });
};
