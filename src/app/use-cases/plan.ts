import type { PlanResult } from "../../planning/types.ts";
import { planOnly } from "../../solve/solve.ts";
import type { ProjectCall } from "../call.ts";
import { planExitCode } from "../exit-codes.ts";
import { fillIn } from "../form.ts";
import { BUDGET_SETTINGS, DEFAULT_QUORUM, PLAN, type PlanRequest } from "../requests.ts";
import { readConfig, resolveSettings } from "../settings.ts";
import { runTask } from "./task.ts";

export async function plan(call: ProjectCall, given: PlanRequest): Promise<PlanResult> {
  const request = fillIn(PLAN, given, call.defaults);
  const { quorum = Math.max(DEFAULT_QUORUM, request.quorum_model?.length ?? 0) } = request;
  const config = await readConfig(call.repo);
  const required = ["model", ...BUDGET_SETTINGS] as const;
  const settings = await resolveSettings(call, { request, config }, { uses: PLAN.settings, required });
  return await runTask<PlanResult>(call, {
    command: "plan",
    request: { ...request, quorum },
    config,
    settings,
    outcome: (result) => ({ exit_code: planExitCode(result), ...result }),
  }, (run, options) => planOnly(run, options, quorum));
}
