// Plans, votes, recoveries and escalations in words.
import { describeTries } from "../context/recovery/escalation.ts";
import type { CraEvent } from "../core/events.ts";
import { oneLine } from "../core/format.ts";
import type { Subtask } from "../core/recovery-events.ts";
import { plural } from "../core/text.ts";
import { bold, dim, green, red, type Text, yellow } from "./text.ts";

const WIDTH = 300;

export function describeRecoveryEvent(event: CraEvent): Text[] {
  switch (event.type) {
    case "plan.proposed":
      return [bold(`Plan ${event.round}`), ...subtaskLines(event.subtasks, "  ")];
    case "quorum.voted": {
      const { judgement, abstention } = event;
      const verdict = judgement
        ? `${judgement.confidence.toFixed(2)} ${judgement.reasoning}`
        : `abstains. ${abstention}`;
      return [[`  Voter ${event.voter} `, dim(`(${event.lens}, ${event.model})`), `: ${oneLine(verdict, 160)}`]];
    }
    case "quorum.completed": {
      const category = event.failure_category?.replace("_", " ") ?? "too few answers";
      return [["  Quorum: ", event.pass ? green("passed") : red(category), ` at ${event.confidence.toFixed(2)}`]];
    }
    case "subtask.started":
      return [`  Step ${event.number} of ${event.total}: ${oneLine(event.description, WIDTH)}`];
    case "recovery.completed":
      return [
        ...describeTries(event.requests).map((line) => `  Looked for ${oneLine(line, WIDTH)}`),
        ...event.recovered ? [dim(`  Added ${plural(event.tokens_added, "token")}`)] : [],
      ];
    case "escalation.raised":
      return [
        bold(yellow(event.message)),
        ...labelled("missing", event.missing),
        ...labelled("tried", event.tried),
        ...labelled("candidate", event.candidates),
      ];
    default:
      return [];
  }
}

export function subtaskLines(subtasks: readonly Subtask[], indent: string = ""): Text[] {
  return subtasks.map(({ description, files }, i) => [
    `${indent}${i + 1}. ${description}`,
    files.length > 0 ? dim(` (${files.join(", ")})`) : "",
  ]);
}

export function labelled(label: string, items: readonly string[]): Text[] {
  return items.map((item) => ["  ", dim(label), ` ${oneLine(item, 2 * WIDTH)}`]);
}

export function questionLines(questions: readonly string[]): Text[] {
  return questions.map((question) => ["  ", yellow("question"), ` ${question}`]);
}
