import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import { size } from "../core/format.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Model } from "../models/types.ts";
import type { Invocation } from "./command.ts";
import { confirm } from "./prompts.ts";

/** Opens the model that the settings name for the length of `work`, or for longer if the front end keeps models. */
export async function withModel<T>(
  invocation: Invocation,
  run: RunContext,
  { settings, budget }: { settings: Settings & { model: string }; budget: BudgetConfig },
  work: (model: Model) => Promise<T>,
): Promise<T> {
  const { openModel } = await import("../models/open.ts");
  const wanted = {
    name: settings.model,
    provider: settings.provider,
    baseUrl: settings.base_url,
    think: settings.think,
    idleTimeoutSeconds: settings.idle_timeout,
    temperature: settings.temperature,
    seed: settings.seed,
  };
  const confirmDownload = (description: string, bytes: number): Promise<boolean> =>
    confirm(invocation, `Download ${description} (${size(bytes)})?`);
  const open = (user: RunContext): Promise<Model> => openModel(user, { ...wanted, confirmDownload }, budget);
  if (invocation.models) {
    return await work(await invocation.models.use(run, { name: wanted.name, settings: [wanted, budget] }, open));
  }
  const model = await open(run);
  try {
    return await work(model);
  } finally {
    await model.close();
  }
}

/** For commands whose model is optional, and which would otherwise ignore the server in silence. */
export function refuseServerWithoutModel({ model, base_url, provider }: Settings): void {
  if (model || !(base_url || provider)) return;
  throw new UsageError("A server was named, but no model.", { hint: "Add --model NAME." });
}
