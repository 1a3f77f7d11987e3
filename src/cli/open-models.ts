import type { RunContext } from "../core/run-context.ts";
import type { Model } from "../models/types.ts";

interface OpenModel {
  readonly model: Model;
  /** The run that the model reports to. */
  readonly user: { run: RunContext };
}

/** Models that stay open from one command to the next, for a front end that runs several. */
export class OpenModels {
  readonly #open = new Map<string, OpenModel>();

  /** The model of that name, opened anew only if its settings have changed. */
  async use(
    run: RunContext,
    { name, settings }: { name: string; settings: object },
    open: (run: RunContext) => Promise<Model>,
  ): Promise<Model> {
    const key = JSON.stringify([name, settings]);
    const found = this.#open.get(key);
    if (found) {
      found.user.run = run;
      return found.model;
    }
    // Those of earlier commands go first, since an embedded model holds gigabytes.
    await this.#close(({ user }) => user.run.taskId !== run.taskId);
    const user = { run };
    const model = await open(new Proxy(run, { get: (_, field) => user.run[field as keyof RunContext] }));
    this.#open.set(key, { model, user });
    return model;
  }

  close(): Promise<void> {
    return this.#close(() => true);
  }

  async #close(chosen: (open: OpenModel) => boolean): Promise<void> {
    for (const [key, open] of this.#open) {
      if (!chosen(open)) continue;
      this.#open.delete(key);
      await open.model.close();
    }
  }
}
