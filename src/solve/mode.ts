// What `--mode auto` means.
import { modelSize } from "../context/model-size.ts";
import { countTokens } from "../core/tokens.ts";
import type { Baseline } from "../validation/types.ts";
import type { Course } from "./strategies/choice.ts";
import type { SolveOptions } from "./types.ts";

/** With less than this beside the task, the tools leave no room to use them. */
const LEAST_ROOM = 3_000;

export function courseFor(options: SolveOptions, { targets }: Baseline): Course {
  const { mode = "auto", editFormat = "auto", model, inPlace, budget, task } = options;
  // The agent needs a copy of its own.
  if (inPlace || mode === "pipeline") return "pipeline";
  if (mode === "agent") return "agent";
  const takesTools = model.profile?.tools?.value === true && modelSize(model) !== "tiny";
  if (editFormat !== "auto" || !takesTools || budget.promptTokens - countTokens(task) < LEAST_ROOM) return "pipeline";
  return targets.length > 0 ? "pipeline, then agent" : "agent";
}
