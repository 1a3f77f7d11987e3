import type { Options } from "../../app/form.ts";
import { SWITCH, wholeNumber } from "../../config/values.ts";
import { UsageError } from "../../core/errors.ts";
import { localTime, oneLine, shortId, table } from "../../core/format.ts";
import { printableJson } from "../../present/text.ts";
import type { Command, Outcome } from "../command.ts";

const FLAGS = {
  all: { type: SWITCH, help: "include every command, not only retrieve, ask, plan and solve" },
  limit: { type: wholeNumber(1), placeholder: "N", help: "only the newest N runs (default: 20, and all for --export)" },
  export: { type: SWITCH, help: "print whole runs as JSON Lines, oldest first" },
  archive: { type: SWITCH, help: "move the log aside and start a new one" },
} as const satisfies Options;

export const command: Command<typeof FLAGS> = {
  flags: FLAGS,
  examples: ["cra runs", "cra runs --export > runs.jsonl", "cra runs --archive"],
  async run({ flags, stdio, call, project: open }): Promise<Outcome> {
    if (flags.export && flags.archive) {
      throw new UsageError("--export and --archive cannot be combined.", { hint: "Export first, then archive." });
    }
    const project = await open();
    if (flags.archive) {
      const archive = await project.archiveRuns(call);
      return { json: { archive }, text: [archive ? `Moved the log to ${archive}` : "There is no log to archive."] };
    }
    if (flags.export) {
      for await (const run of project.exportRuns(flags, call)) stdio.out.printExactly(`${printableJson(run)}\n`);
      return { text: [] };
    }
    const runs = await project.runs(flags, call);
    if (runs.length === 0) return { json: { runs }, text: ["There are no runs yet."] };
    const rows = runs.map(({ task_id, started_at, command, status, task, thread_id }) => [
      shortId(task_id),
      shortId(thread_id ?? "-"),
      localTime(started_at),
      command,
      status ?? "unfinished",
      oneLine(task ?? "", 60),
    ]);
    return { json: { runs }, text: table([["ID", "THREAD", "STARTED", "COMMAND", "STATUS", "TASK"], ...rows]) };
  },
};
