// What `--mode auto` means.
import { preambleOf } from "../context/conversation.ts";
import { canUseTools, modelSize } from "../context/model-size.ts";
import type { Baseline } from "../validation/types.ts";
import type { Course } from "./strategies/choice.ts";
import type { SolveOptions } from "./types.ts";

export function courseFor(options: SolveOptions, { targets }: Baseline): Course {
  const { mode = "auto", editFormat = "auto", model, inPlace, budget, task } = options;
  // The agent needs a copy of its own.
  if (inPlace || mode === "pipeline") return "pipeline";
  if (mode === "agent") return "agent";
  const preamble = preambleOf(options, budget.promptTokens, modelSize(model)).text;
  if (editFormat !== "auto" || !canUseTools(model, budget, preamble + task)) return "pipeline";
  return targets.length > 0 ? "pipeline, then agent" : "agent";
}
