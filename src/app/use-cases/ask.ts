import { ask as answerQuestion } from "../../answer/ask.ts";
import type { AskResult } from "../../answer/types.ts";
import type { ProjectCall } from "../call.ts";
import { askExitCode } from "../exit-codes.ts";
import { fillIn } from "../form.ts";
import { BUDGET_SETTINGS } from "../requests.ts";
import { readConfig, resolveSettings } from "../settings.ts";
import { ASK, type AskRequest } from "../thread-requests.ts";
import { runTask } from "./task.ts";

export async function ask(call: ProjectCall, given: AskRequest): Promise<AskResult> {
  const filled = fillIn(ASK, given, call.defaults);
  const request = { ...filled, task: filled.question ?? filled.task };
  const config = await readConfig(call.repo);
  const settings = await resolveSettings(call, { request, config }, {
    uses: ASK.settings,
    required: ["model", ...BUDGET_SETTINGS],
  });
  const { mode, max_steps: maxSteps, max_refinement_loops: maxRefinementLoops } = settings;
  return await runTask<AskResult>(call, {
    command: "ask",
    request,
    config,
    settings,
    outcome: (result) => ({ exit_code: askExitCode(result), ...result }),
  }, (run, options) => answerQuestion(run, { ...options, mode, maxSteps, maxRefinementLoops }));
}
