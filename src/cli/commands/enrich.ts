import { SWITCH, wholeNumber } from "../../config/values.ts";
import type { EnrichSummary } from "../../core/events.ts";
import { count } from "../../core/format.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import { enrich } from "../../knowledge/enrich.ts";
import { enrichLine } from "../../present/knowledge-text.ts";
import type { Command, Flags, Invocation, Outcome } from "../command.ts";
import { refuseServerWithoutModel, withModel } from "../model.ts";
import { budgetOf, loggedRun, openProject } from "../run.ts";
import { BUDGET_SETTINGS, MODEL_SETTINGS, resolveSettings, SETTING_FLAGS } from "../settings.ts";

const FLAGS = {
  concurrency: { type: wholeNumber(1), placeholder: "N", help: "how many requests run at once (default: 1)" },
  promote: { type: SWITCH, help: "copy the model's summaries that pass the checks into the knowledge base" },
  ...SETTING_FLAGS,
} as const satisfies Flags;

const USES = [...MODEL_SETTINGS, ...BUDGET_SETTINGS];

/** A summary needs little room, so unless told otherwise it asks for a window that every model has. */
const SUMMARY_BUDGET = { context_window: 4096, reserved_tokens: 512 };

export const command: Command<typeof FLAGS> = {
  flags: FLAGS,
  settings: USES,
  examples: [
    "cra enrich",
    "cra enrich --model qwen3.5:9b --base-url http://localhost:11434 --concurrency 4",
    "cra enrich --promote",
  ],
  run: (invocation) => invocation.settings.model ? enrichWithModel(invocation) : enrichFromCode(invocation),
};

async function enrichFromCode(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  refuseServerWithoutModel(invocation.settings);
  const project = await openProject(invocation);
  const { promote } = invocation.flags;
  return await loggedRun(
    invocation,
    project,
    async (run) => outcomeOf(run, await enrich(run, { promote }), promote),
  );
}

async function enrichWithModel(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const project = await openProject(invocation);
  const settings = {
    ...SUMMARY_BUDGET,
    ...await resolveSettings(invocation, project, { uses: USES, required: ["model"] }),
  };
  const budget = budgetOf(project, settings);
  const { concurrency = 1, promote } = invocation.flags;
  return await loggedRun(invocation, { ...project, budget }, async (run) => {
    const summary = await withModel(
      invocation,
      run,
      { settings, budget },
      (model) => enrich(run, { withModel: { model, budget, concurrency }, promote }),
    );
    return outcomeOf(run, summary, promote);
  });
}

function outcomeOf(run: RunContext, summary: EnrichSummary, promote: boolean = false): Outcome {
  const { generated, resumed, failed, promoted, stale } = summary;
  const lines = [
    enrichLine(summary),
    generated + resumed + failed > 0 &&
    `  model summaries: ${count(generated)} new, ${count(resumed)} from earlier runs, ${count(failed)} unusable`,
    promote ? `  ${count(promoted)} promoted` : generated + resumed > 0 && "  `cra enrich --promote` puts them to use",
    stale > 0 && `  ${plural(stale, "promoted summary is", "promoted summaries are")} stale`,
  ];
  return { json: { task_id: run.taskId, ...summary }, text: lines.filter((line) => line !== false) };
}
