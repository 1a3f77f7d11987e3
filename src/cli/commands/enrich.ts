import { ENRICH } from "../../app/requests.ts";
import { count } from "../../core/format.ts";
import { plural } from "../../core/text.ts";
import { enrichLine } from "../../present/knowledge-text.ts";
import type { Command, Invocation } from "../command.ts";
import { callOf, projectOf, requestOf } from "../project.ts";
import type { Outcome } from "../reporter.ts";

export const command: Command = {
  flags: ENRICH.options,
  settings: ENRICH.settings,
  examples: [
    "cra enrich",
    "cra enrich --model qwen3.5:9b --base-url http://localhost:11434 --concurrency 4",
    "cra enrich --promote",
  ],
  run: enrich,
};

async function enrich(invocation: Invocation): Promise<Outcome> {
  const request = requestOf(invocation, ENRICH);
  await using project = await projectOf(invocation);
  const result = await project.enrich(request, callOf(invocation));
  const { generated, resumed, failed, promoted, stale } = result;
  const lines = [
    enrichLine(result),
    generated + resumed + failed > 0 &&
    `  model summaries: ${count(generated)} new, ${count(resumed)} from earlier runs, ${count(failed)} unusable`,
    request.promote
      ? `  ${count(promoted)} promoted`
      : generated + resumed > 0 && "  `cra enrich --promote` puts them to use",
    stale > 0 && `  ${plural(stale, "promoted summary is", "promoted summaries are")} stale`,
  ];
  return { json: result, text: lines.filter((line) => line !== false) };
}
