// Each event as the lines that tell a person of it.
import type { CraEvent, EventOf } from "../core/events.ts";
import { count, duration, indented, oneLine, some } from "../core/format.ts";
import { plural } from "../core/text.ts";
import type { CheckPurpose } from "../core/validation-events.ts";
import { describeAgentEvent } from "./agent-text.ts";
import { tokensInAndOut } from "./amounts.ts";
import { enrichLine, indexLine, rejectedLines, skippedLines, withheldLines } from "./knowledge-text.ts";
import { describeRecoveryEvent } from "./recovery-text.ts";
import { bold, dim, green, red, type Text, yellow } from "./text.ts";

export interface LogOptions {
  /** The log leaves out what this command prints as its result. */
  readonly command: string;
  readonly verbose: boolean;
}

export function describeEvent(event: CraEvent, options: LogOptions): Text[] {
  return [...essentials(event, options), ...options.verbose ? details(event).map(dim) : []];
}

function essentials(event: CraEvent, options: LogOptions): Text[] {
  switch (event.type) {
    case "warning":
      return [[yellow("warning: "), event.message]];
    case "notice":
      return [event.message];
    case "index.completed":
      return describeIndex(event, options);
    case "enrich.completed":
      return options.command === "enrich" ? rejectedLines(event.summary, options.verbose) : [];
    case "retrieval.completed":
      return describeContext(event);
    case "check.completed":
      return [[BEFORE_ATTEMPTS.includes(event.purpose) ? "" : "  ", describeCheck(event)]];
    case "baseline.reused":
      return [[
        `${CHECKS.baseline}: `,
        green(`${count(event.passed)} passed`),
        dim(" (in an earlier run on these files)"),
      ]];
    case "attempt.started":
      return [[bold(`Attempt ${event.attempt} of ${event.max_attempts}`), dim(` (${event.format})`)]];
    case "definition.chosen":
      return [`  Rewriting ${event.name} in ${event.path}`];
    case "attempt.edited":
      return [`  Edited ${some(event.files)}`];
    case "attempt.completed":
      return event.failure ? [["  ", red(event.outcome.replace("_", " ")), `: ${oneLine(event.detail, 200)}`]] : [];
    default:
      return [...describeAgentEvent(event), ...describeRecoveryEvent(event)];
  }
}

function details(event: CraEvent): string[] {
  switch (event.type) {
    case "enrich.completed":
      return event.summary.described > 0 ? [enrichLine(event.summary)] : [];
    case "stage.completed": {
      const { stage, files_in, files_out, duration_ms } = event;
      return [`${stage}: ${count(files_in)} → ${plural(files_out, "file")} in ${duration(duration_ms)}`];
    }
    case "workspace.opened": {
      const { root, files_copied, duration_ms } = event;
      return [`Workspace ${root}: copied ${plural(files_copied, "file")} in ${duration(duration_ms)}`];
    }
    case "model.completed": {
      const { model, usage, duration_ms, reply } = event;
      return [`  ${model}: ${tokensInAndOut(usage)}, ${duration(duration_ms)}`, ...indented(reply, "    ")];
    }
    case "check.started":
      return [`  $ ${event.command}`];
    case "baseline.completed":
    case "attempt.completed":
      return indented(event.failure, "    ");
    default:
      return [];
  }
}

function describeIndex({ summary }: EventOf<"index.completed">, { command, verbose }: LogOptions): Text[] {
  const withheld = withheldLines(summary, verbose);
  if (command === "index") return [...withheld, ...skippedLines(summary, verbose)];
  if (verbose || summary.changed === summary.files) {
    return [indexLine(summary), ...withheld, ...skippedLines(summary, verbose)];
  }
  const updated = summary.changed + summary.removed;
  return [
    ...updated > 0 ? [`Updated the index for ${plural(updated, "file")}`] : [],
    ...command === "query" ? [] : withheld,
  ];
}

function describeContext(event: EventOf<"retrieval.completed">): Text[] {
  const { decisions, used, available } = event;
  const tiers = new Map(decisions.map(({ path, tier }) => [path, tier]));
  const paths = [...tiers.keys()].filter((path) => tiers.get(path) !== "excluded");
  const held = [event.map && "a map of the repository", paths.length > 0 && some(paths)].filter(Boolean);
  if (held.length === 0) return [];
  const figures = [`${count(used)} of ${plural(available, "token")}`, describeConfidence(event)].filter(Boolean);
  return [[`Context: ${held.join(", and ")} `, dim(`(${figures.join(", ")})`)]];
}

/** "" for an event from before there was a confidence. */
export function describeConfidence({ confidence, weak }: { confidence?: number; weak?: boolean }): string {
  if (confidence === undefined) return "";
  return `${weak ? "weak evidence, " : ""}confidence ${Math.round(confidence * 100)}%`;
}

const CHECKS: Readonly<Record<CheckPurpose, string>> = {
  setup: "Setup",
  baseline: "Tests before any edit",
  traced: "Tests traced, to see what they run",
  lint: "Lint",
  targets: "Target tests",
  likely: "Nearest tests",
  suite: "All tests",
  cross_test: "Another candidate's tests",
  rerun: "Tests that flipped, again",
  without_edit: "Tests without the edit",
  broken_on_purpose: "Tests with the edited files broken on purpose",
};
const BEFORE_ATTEMPTS: readonly CheckPurpose[] = ["setup", "baseline", "traced"];
/** Failing is what these are meant to do, so it is no cause for alarm. */
const CONTROLS: readonly CheckPurpose[] = ["traced", "without_edit", "broken_on_purpose"];

export function describeCheck(check: EventOf<"check.completed">): Text {
  const { passed, failed, exit_code } = check;
  const failure = failed > 0 ? `${count(failed)} failed` : `failed with exit code ${exit_code}`;
  const result: Text = check.timed_out
    ? red("timed out")
    : exit_code === 0 && failed === 0
    ? green(passed > 0 ? `${count(passed)} passed` : "exit code 0")
    : [CONTROLS.includes(check.purpose) ? failure : red(failure), passed > 0 ? `, ${count(passed)} passed` : ""];
  return [`${CHECKS[check.purpose]}: `, result, dim(` (${duration(check.duration_ms)})`)];
}
