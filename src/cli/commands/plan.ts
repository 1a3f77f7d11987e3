import { ANSWER_HINT } from "../../context/recovery/escalation.ts";
import type { PlanResult } from "../../context/recovery/types.ts";
import { ExitCode } from "../../core/errors.ts";
import { count, shortId } from "../../core/format.ts";
import type { PlanStatus } from "../../core/recovery-events.ts";
import { plural } from "../../core/text.ts";
import { labelled, questionLines, subtaskLines } from "../../present/recovery-text.ts";
import { bold, dim, green, red, type Text, yellow } from "../../present/text.ts";
import { plan } from "../../solve/briefing.ts";
import type { Command, Flags, Invocation, Outcome } from "../command.ts";
import { DEFAULT_QUORUM, PLANNING_FLAGS, PLANNING_SETTINGS, runTask } from "../planning.ts";
import { openProject } from "../run.ts";
import { BUDGET_SETTINGS, resolveSettings } from "../settings.ts";
import { TASK_ARGUMENT } from "../task.ts";

const FLAGS = {
  ...PLANNING_FLAGS,
  quorum: { ...PLANNING_FLAGS.quorum, help: `${PLANNING_FLAGS.quorum.help} (default: ${DEFAULT_QUORUM})` },
} as const satisfies Flags;

export const command: Command<typeof FLAGS> = {
  arguments: TASK_ARGUMENT,
  flags: FLAGS,
  settings: PLANNING_SETTINGS,
  examples: [
    'cra plan -c "add vouchers to the cart"',
    "cra plan -c --quorum 4 --quorum-model qwen3.5:9b --quorum-model gemma3:12b --task-file issue.md",
    'cra plan -c --answer "a voucher is a fixed amount" --file db/schema.sql "add vouchers to the cart"',
  ],
  run: planTask,
};

const ENDINGS: Readonly<Record<PlanStatus, { headline: Text; exitCode: ExitCode }>> = {
  passed: { headline: green("Passed."), exitCode: ExitCode.done },
  accepted: { headline: yellow("Not passed, but accepted by you."), exitCode: ExitCode.done },
  rejected: { headline: red("Not passed."), exitCode: ExitCode.notSolved },
  needs_input: { headline: yellow("Needs your answer."), exitCode: ExitCode.needsInput },
};

async function planTask(invocation: Invocation<typeof FLAGS>): Promise<Outcome> {
  const { quorum = Math.max(DEFAULT_QUORUM, invocation.flags.quorum_model?.length ?? 0), repo } = invocation.flags;
  const project = await openProject(invocation);
  const required = ["model", ...BUDGET_SETTINGS] as const;
  const settings = await resolveSettings(invocation, project, { uses: PLANNING_SETTINGS, required });
  return await runTask(invocation, { project, settings, quorum }, async (run, options) => {
    const result = await plan(run, { ...options, quorum });
    const { exitCode } = ENDINGS[result.status];
    return { json: result, logged: { ...result }, exitCode, text: describe(result, repo) };
  });
}

function describe(result: PlanResult, repo: string | undefined): Text[] {
  const { status, confidence, threshold, failure_category, votes, tokens } = result;
  const answered = votes.filter(({ judgement }) => judgement).length;
  return [
    "",
    ...subtaskLines(result.subtasks),
    "",
    [
      bold(ENDINGS[status].headline),
      ` Confidence ${confidence.toFixed(2)} from ${answered} of ${
        plural(votes.length, "voter")
      }; a pass needs ${threshold}.`,
    ],
    ...labelled("category", failure_category ? [failure_category.replace("_", " ")] : []),
    ...labelled("reasoning", result.reasoning.split("\n").filter(Boolean)),
    ...labelled("missing", result.missing_context),
    ...labelled("suggestion", result.suggestions),
    ...labelled("recovered", result.recovered_files),
    ...labelled("open gap", result.escalation ? [] : result.open_gaps),
    ...questionLines(result.questions),
    ...status === "needs_input" ? [[bold("Next: "), ANSWER_HINT]] : [],
    dim(
      `${plural(result.rounds, "round")}, ${count(tokens.prompt)} tokens in, ${count(tokens.completion)} out. ` +
        `Details: cra show ${shortId(result.task_id)}${repo ? ` --repo ${repo}` : ""}`,
    ),
  ];
}
