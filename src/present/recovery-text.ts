// Plans, votes, recoveries and escalations in words.
import { ANSWER_HINT, describeTries } from "../context/recovery/escalation.ts";
import type { CraEvent } from "../core/events.ts";
import { oneLine, shortId } from "../core/format.ts";
import type { PlanStatus, Subtask } from "../core/recovery-events.ts";
import { plural } from "../core/text.ts";
import type { PlanResult } from "../planning/types.ts";
import { tokensInAndOut } from "./amounts.ts";
import { bold, dim, green, red, type Text, yellow } from "./text.ts";

const WIDTH = 300;
const HEADLINES: Readonly<Record<PlanStatus, Text>> = {
  passed: green("Passed."),
  accepted: yellow("Not passed, but accepted by you."),
  rejected: red("Not passed."),
  needs_input: yellow("Needs your answer."),
};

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

function subtaskLines(subtasks: readonly Subtask[], indent: string = ""): Text[] {
  return subtasks.map(({ description, files }, i) => [
    `${indent}${i + 1}. ${description}`,
    files.length > 0 ? dim(` (${files.join(", ")})`) : "",
  ]);
}

function labelled(label: string, items: readonly string[]): Text[] {
  return items.map((item) => ["  ", dim(label), ` ${oneLine(item, 2 * WIDTH)}`]);
}

export function questionLines(questions: readonly string[]): Text[] {
  return questions.map((question) => ["  ", yellow("question"), ` ${question}`]);
}

export function planLines(result: PlanResult, repo?: string): Text[] {
  const { status, confidence, threshold, failure_category, votes } = result;
  const voters = `${votes.filter(({ judgement }) => judgement).length} of ${plural(votes.length, "voter")}`;
  return [
    "",
    ...subtaskLines(result.subtasks),
    "",
    [bold(HEADLINES[status]), ` Confidence ${confidence.toFixed(2)} from ${voters}; a pass needs ${threshold}.`],
    ...labelled("category", failure_category ? [failure_category.replace("_", " ")] : []),
    ...labelled("reasoning", result.reasoning.split("\n").filter(Boolean)),
    ...labelled("missing", result.missing_context),
    ...labelled("suggestion", result.suggestions),
    ...labelled("recovered", result.recovered_files),
    ...labelled("open gap", result.escalation ? [] : result.open_gaps),
    ...questionLines(result.questions),
    ...status === "needs_input" ? [[bold("Next: "), ANSWER_HINT]] : [],
    spendingLine(plural(result.rounds, "round"), result, repo),
  ];
}

/** `repo` is the --repo that the user gave, if any. */
export function spendingLine(tries: string, run: Pick<PlanResult, "tokens" | "task_id">, repo?: string): Text {
  const command = `cra show ${shortId(run.task_id)}${repo ? ` --repo ${repo}` : ""}`;
  return dim(`${tries}, ${tokensInAndOut(run.tokens)}. Details: ${command}`);
}
