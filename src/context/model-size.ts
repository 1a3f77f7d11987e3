import type { BudgetConfig } from "../core/limits.ts";
import { countTokens } from "../core/tokens.ts";
import { nominalBillions } from "../models/size.ts";
import type { Model } from "../models/types.ts";

/** `tiny`: up to 3 billion parameters. `small`: up to 10 billion. */
export type ModelSize = "tiny" | "small" | "large";

type Sized = Pick<Model, "name" | "profile">;

/** Where the size is not known, a model run in this process is small and a served one large. */
export function modelSize(model: Sized & Pick<Model, "provider">): ModelSize {
  const billions = nominalBillions(model);
  if (billions === undefined) return model.provider === "embedded" ? "small" : "large";
  return billions <= 3 ? "tiny" : billions <= 10 ? "small" : "large";
}

/** With less than this beside the task, the tools leave no room to use them. */
const LEAST_ROOM_FOR_TOOLS = 3_000;

/** Whether it gets tools without being told to. */
export function canUseTools(
  model: Sized & Pick<Model, "provider">,
  { promptTokens }: BudgetConfig,
  task: string,
): boolean {
  return model.profile?.tools?.value === true && modelSize(model) !== "tiny" &&
    promptTokens - countTokens(task) >= LEAST_ROOM_FOR_TOOLS;
}

/** Whether it is so small that, asked to fix code that it sees, it mostly copies it. */
export function copiesCode(model: Sized): boolean {
  return (nominalBillions(model) ?? Infinity) <= 2;
}
