import { SWITCH, wholeNumber } from "../../config/values.ts";
import { throwIfInterrupted, UsageError } from "../../core/errors.ts";
import { localTime, oneLine, shortId, table } from "../../core/format.ts";
import { printableJson } from "../../present/text.ts";
import { archiveRuns, exportRuns, listRuns, type RunFilter } from "../../store/runs.ts";
import type { Command, Flags, Invocation, Outcome } from "../command.ts";
import { openRepository } from "../run.ts";

const FLAGS = {
  all: { type: SWITCH, help: "include every command, not only retrieve, plan and solve" },
  limit: { type: wholeNumber(1), placeholder: "N", help: "only the newest N runs (default: 20, and all for --export)" },
  export: { type: SWITCH, help: "print whole runs as JSON Lines, oldest first" },
  archive: { type: SWITCH, help: "move the log aside and start a new one" },
} as const satisfies Flags;

const TASK_COMMANDS: readonly string[] = ["retrieve", "plan", "solve", "demo"];
const LISTED = 20;

export const command: Command<typeof FLAGS> = {
  flags: FLAGS,
  examples: ["cra runs", "cra runs --export > runs.jsonl", "cra runs --archive"],
  run: runs,
};

async function runs(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const { flags } = invocation;
  if (flags.export && flags.archive) {
    throw new UsageError("--export and --archive cannot be combined.", { hint: "Export first, then archive." });
  }
  const repo = await openRepository(invocation);
  const filter = { commands: flags.all ? undefined : TASK_COMMANDS, limit: flags.limit };
  if (flags.archive) return await archive(repo);
  return flags.export ? await exportAll(invocation, repo, filter) : await list(repo, filter);
}

async function list(repo: string, filter: RunFilter): Promise<Outcome> {
  const runs = await listRuns(repo, { ...filter, limit: filter.limit ?? LISTED });
  const rows = runs.map(({ task_id, started_at, command, outcome, task }) => [
    shortId(task_id),
    localTime(started_at),
    command,
    outcome?.status ?? "unfinished",
    oneLine(task ?? "", 60),
  ]);
  return {
    // The rest of an outcome can be a whole context or patch, which is for `show`.
    json: {
      runs: runs.map(({ outcome, ...run }) => ({
        ...run,
        status: outcome?.status ?? null,
        exit_code: outcome?.exit_code ?? null,
      })),
    },
    text: rows.length > 0
      ? table([["ID", "STARTED", "COMMAND", "STATUS", "TASK"], ...rows])
      : ["There are no runs yet."],
  };
}

/** A log can outgrow memory, so each run is printed as it is read. */
async function exportAll({ screen, signal }: Invocation, repo: string, filter: RunFilter): Promise<Outcome> {
  for await (const run of exportRuns(repo, filter)) {
    throwIfInterrupted(signal);
    screen.out.printExactly(`${printableJson(run)}\n`);
  }
  return { text: [] };
}

async function archive(repo: string): Promise<Outcome> {
  const archive = await archiveRuns(repo) ?? null;
  return { json: { archive }, text: [archive ? `Moved the log to ${archive}` : "There is no log to archive."] };
}
