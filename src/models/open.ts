import { throwIfInterrupted, UsageError } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Backend, OpenOptions } from "./backend.ts";
import { GuardedModel } from "./guard.ts";
import { isEmbeddedModel } from "./names.ts";
import type { Model, ModelCall, ModelSettings } from "./types.ts";

/** Connects to a model, or loads an embedded one, and checks that it holds the budget's window. */
export async function openModel(run: RunContext, settings: ModelSettings, budget: BudgetConfig): Promise<Model> {
  if ((settings.thinkBudget ?? 0) >= budget.reservedTokens) {
    throw new UsageError(`--think-budget is ${settings.thinkBudget}, which leaves no room for an answer.`, {
      hint: `Lower it, or raise --reserved-tokens from ${budget.reservedTokens}.`,
    });
  }
  // A backend may keep its options, and must not fail a later run because this one was interrupted.
  const opening = new AbortController();
  const interrupt = (): void => opening.abort();
  const { signal } = run;
  let emit = run.emit;
  throwIfInterrupted(signal);
  signal.addEventListener("abort", interrupt);
  try {
    const opener: RunContext = { ...run, signal: opening.signal, emit: (event) => emit(event) };
    const backend = await openBackend({ run: opener, settings, budget });
    const cannotThink = settings.think && backend.profile?.thinking?.value === "never";
    if (cannotThink) emit({ type: "warning", message: `${settings.name} cannot think, so --think has no effect.` });
    return new GuardedModel(backend, { ...settings, think: settings.think && !cannotThink }, budget);
  } finally {
    signal.removeEventListener("abort", interrupt);
    emit = (): void => {};
  }
}

/** The model as one run is lent it: each call reports to that run, and stops with it. */
export function lentTo(run: RunContext, model: Model): Model {
  const { provider, name, capabilities, profile, concurrency } = model;
  const within = (call?: ModelCall): ModelCall => ({ signal: run.signal, emit: run.emit, taskId: run.taskId, ...call });
  return {
    provider,
    name,
    capabilities,
    profile,
    concurrency,
    countPrompt: (messages, prefill, call, tools) => model.countPrompt(messages, prefill, within(call), tools),
    generate: (request, call) => model.generate(request, within(call)),
    close: () => Promise.resolve(),
  };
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
