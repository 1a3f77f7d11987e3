import type { Model } from "../models/types.ts";

/** `tiny`: up to 3 billion parameters. `small`: up to 10 billion. */
export type ModelSize = "tiny" | "small" | "large";

// As in `qwen3.5:9b`, `SmolLM2-135M-Instruct` and `mixtral-8x7b`, but not the `A4B` that counts active parameters.
const PARAMETERS = /(?<![a-z\d.])(?:(\d+)x|e)?(\d+(?:[._]\d+)?b|\d{2,3}m)(?![a-z\d])/gi;

/** Read from the model's name. With no size there, one run in this process is small and a served one large. */
export function modelSize({ name, provider }: Pick<Model, "name" | "provider">): ModelSize {
  const billions = billionsIn(name);
  if (billions === undefined) return provider === "embedded" ? "small" : "large";
  return billions <= 3 ? "tiny" : billions <= 10 ? "small" : "large";
}

/** Whether it is so small that, asked to fix code that it sees, it mostly copies it. */
export function copiesCode({ name }: Pick<Model, "name">): boolean {
  return (billionsIn(name) ?? Infinity) <= 2;
}

function billionsIn(name: string): number | undefined {
  const match = [...name.matchAll(PARAMETERS)].at(-1);
  if (!match) return undefined;
  const [, experts = "1", size] = match;
  return Number(experts) * parseFloat(size.replace("_", ".")) / (/m$/i.test(size) ? 1_000 : 1);
}
