import { count, duration, indented, localTime } from "../../core/format.ts";
import { tokensInAndOut } from "../../present/amounts.ts";
import { diffLines } from "../../present/diff.ts";
import { describeCheck, describeConfidence, describeEvent } from "../../present/event-text.ts";
import { bold, cyan, type Text } from "../../present/text.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Command, Outcome } from "../command.ts";

export const command: Command = {
  arguments: { "<id>": "a run's id, or the start of it, as `cra runs` lists them" },
  flags: {},
  examples: ["cra show 3f2a9c1e | less", "cra show 3f2a --format json"],
  async run({ project, call, args }): Promise<Outcome> {
    const run = await (await project()).run(args[0], call);
    const status = run.outcome?.status ?? "unfinished";
    const heading = `${run.command} ${run.task_id}, ${localTime(run.started_at)}: ${status}`;
    return { json: run, text: [bold(heading), ...section("Task", run.task), ...describeAll(run)] };
  },
};

function describeAll({ events }: RunRecord): Text[] {
  let isSequel = false;
  return events.flatMap((event) => {
    const lines = describe(event, isSequel);
    if (event.type === "model.completed") isSequel = event.tools !== undefined;
    else if (event.type === "window.rebuilt" || event.type === "attempt.started") isSequel = false;
    return lines;
  });
}

/** A prompt that `isSequel` only adds to the one before it, and the answers of tools have been shown. */
function describe(event: RunRecord["events"][number], isSequel: boolean): Text[] {
  switch (event.type) {
    case "run.started":
      return [];
    case "run.finished": {
      const error = event.error as { message: string } | undefined;
      return [
        ...section("Context", event.context),
        ...section("Result", event.summary),
        ...section("Error", error?.message),
      ];
    }
    case "retrieval.completed": {
      const kept = event.decisions.filter(({ tier }) => tier !== "excluded");
      const figures = [`${count(event.used)} of ${count(event.available)} tokens`, describeConfidence(event)];
      return section(
        `Files chosen (${figures.filter(Boolean).join(", ")})`,
        kept.map(({ path, tier, reason }) => `${path} (${tier}): ${reason}`).join("\n"),
      );
    }
    case "model.completed": {
      const cost = `${tokensInAndOut(event.usage)}, ${duration(event.duration_ms)}`;
      const start = isSequel ? event.messages.findLastIndex(({ role }) => role === "assistant") + 1 : 0;
      const messages = event.messages.slice(start).filter(({ role }) => !isSequel || role !== "tool");
      return [
        ...messages.flatMap(({ role, content }) => section(`Prompt (${role})`, content)),
        ...section(
          `Reply of ${event.model} (${cost})`,
          event.reply || (event.tool_calls?.length ? "(calls only)" : "(empty)"),
        ),
      ];
    }
    case "tool.started": {
      const given = Object.entries(event.arguments).map(([key, value]) =>
        `${key}: ${typeof value === "string" ? value.replaceAll("\n", "\n  ") : JSON.stringify(value)}`
      );
      return section(`Call of ${event.name}`, given.join("\n") || "(no arguments)");
    }
    case "tool.completed":
      return section(`Answer (${event.status}, ${duration(event.duration_ms)})`, event.output);
    case "check.completed":
      return ["", describeCheck(event), ...indented(event.output)];
    case "attempt.edited":
      return ["", cyan("Edit"), ...diffLines(event.patch)];
    default: {
      const lines = describeEvent(event, { command: "show", verbose: false });
      return lines.length > 0 ? ["", ...lines] : [];
    }
  }
}

function section(title: string, body: unknown): Text[] {
  return typeof body === "string" && body ? ["", cyan(title), ...indented(body)] : [];
}
