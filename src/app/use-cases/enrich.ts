import type { EnrichSummary } from "../../core/events.ts";
import { enrich as enrichKnowledge } from "../../knowledge/enrich.ts";
import type { ProjectCall } from "../call.ts";
import { fillIn } from "../form.ts";
import { loggedRun } from "../logged-run.ts";
import { ENRICH, type EnrichRequest } from "../requests.ts";
import { budgetOf, readConfig, refuseServerWithoutModel, resolveSettings } from "../settings.ts";

export type EnrichResult = { readonly task_id: string } & EnrichSummary;

/** A summary needs little room, so unless told otherwise it asks for a window that every model has. */
const SUMMARY_BUDGET = { context_window: 4096, reserved_tokens: 512 };

export async function enrich(call: ProjectCall, given: EnrichRequest): Promise<EnrichResult> {
  const request = fillIn(ENRICH, given, call.defaults);
  const { with_model = !!given.model, concurrency = 1, promote } = request;
  if (!with_model) refuseServerWithoutModel(given);
  const config = await readConfig(call.repo);
  const settings = with_model &&
    await resolveSettings(call, { request, config }, { uses: ENRICH.settings, required: ["model"] });
  const budget = settings ? budgetOf(config, { ...SUMMARY_BUDGET, ...settings }) : undefined;
  return await loggedRun(call, { command: "enrich", config, budget }, async (run) => {
    using loan = settings && budget
      ? await call.models.borrow(run, { models: [settings], budget, download: call.askUser.download })
      : undefined;
    const withModel = loan && budget && { model: loan.models[0], budget, concurrency };
    return { task_id: run.taskId, ...await enrichKnowledge(run, { withModel, promote }) };
  });
}
