import { ENRICH } from "../../app/requests.ts";
import { count } from "../../core/format.ts";
import { plural } from "../../core/text.ts";
import { enrichLine } from "../../present/knowledge-text.ts";
import { type Command, type Outcome, requestOf } from "../command.ts";

export const command: Command = {
  flags: ENRICH.options,
  settings: ENRICH.settings,
  examples: [
    "cra enrich",
    "cra enrich --model qwen3.5:9b --base-url http://localhost:11434 --concurrency 4",
    "cra enrich --promote",
  ],
  async run(invocation): Promise<Outcome> {
    const request = requestOf(invocation, ENRICH);
    const project = await invocation.project();
    const result = await project.enrich(request, invocation.call);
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
  },
};
