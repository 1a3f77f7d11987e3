import { UsageError } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Backend, OpenOptions } from "./backend.ts";
import { GuardedModel } from "./guard.ts";
import { isEmbeddedModel } from "./names.ts";
import type { Model, ModelSettings } from "./types.ts";

/** Connects to a model, or loads an embedded one, and checks that it holds the budget's window. */
export async function openModel(run: RunContext, settings: ModelSettings, budget: BudgetConfig): Promise<Model> {
  const options = { run, settings, budget };
  return new GuardedModel(await openBackend(options), options);
}

async function openBackend(options: OpenOptions): Promise<Backend> {
  const { name, provider, baseUrl } = options.settings;
  // Servers name their models after files too, so a base URL outweighs a name that looks like a path.
  const served = baseUrl !== undefined && !provider && !name.startsWith("hf:");
  if (!served && isEmbeddedModel(name, provider)) {
    return await (await import("./embedded/backend.ts")).openEmbedded(options);
  }
  if (!baseUrl) {
    throw new UsageError(`The model ${name} needs the address of its server.`, {
      hint: "Add --base-url, such as http://localhost:11434 for Ollama, or name a GGUF file or hf:owner/repo.",
    });
  }
  return await (await import("./served/connect.ts")).connect(baseUrl, options);
}
