// Runs one case through the shipped retrieval and recovery. No model takes part: the case holds its feedback.
import process from "node:process";
import { Recovery } from "../../src/context/recovery/recovery.ts";
import type { Feedback } from "../../src/context/recovery/types.ts";
import { TaskContext } from "../../src/context/task-context.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { createBudget } from "../../src/core/limits.ts";
import type { RunContext } from "../../src/core/run-context.ts";
import { showsSpan } from "../../src/retrieval/widen.ts";
import { quietRun } from "../retrieval/snapshots.ts";
import { type Case, namesIt, neededIn } from "./cases.ts";

export interface Trial {
  readonly id: string;
  readonly repo: string;
  readonly held_out: boolean;
  readonly named: boolean;
  readonly recovered: boolean;
  readonly escalated: boolean;
  readonly requests: readonly { readonly target: string; readonly relevant: boolean }[];
  readonly files: readonly { readonly path: string; readonly relevant: boolean }[];
  readonly tokens_added: number;
  readonly parse_ms: number;
  readonly duration_ms: number;
  readonly cpu_ms: number;
  /** Whether the same need in other words, and whether the closest other case's need, was then taken for a repeat. */
  readonly repeat_caught: boolean;
  readonly false_repeat: boolean;
}

const BUDGET = createBudget(12_288, 4_096);

export async function runTrial(repo: string, labelled: Case, other: Case): Promise<Trial> {
  const events: CraEvent[] = [];
  const run: RunContext = { ...quietRun(repo), emit: (event) => void events.push(event) };
  await using context = await TaskContext.open(run, { task: labelled.task, budget: BUDGET, exclude: [labelled.file] });
  const recovery = new Recovery(run, context);
  const recover = async (feedback: Feedback, mayRetry: boolean): Promise<string> => {
    await context.session.put("refinement_request", feedback);
    const result = await recovery.recover("refinement", mayRetry);
    return result.kind === "escalate" ? result.escalation.cause : result.kind;
  };

  const before = process.cpuUsage();
  const first = await recover(labelled.feedback, true);
  const { user, system } = process.cpuUsage(before);
  const report = events.find((event) => event.type === "recovery.completed");
  const [source] = await (await context.knowledge()).sources([labelled.file]);
  const suggested = new Set(report?.requests.flatMap(({ status, files }) => status === "recovered" ? files : []));
  return {
    id: labelled.id,
    repo: labelled.repo,
    held_out: labelled.held_out,
    recovered: first === "retry" && neededIn(labelled, source)
      .some(({ declarationLine, endLine }) => showsSpan(context.current, labelled.file, [declarationLine, endLine])),
    named: namesIt(labelled, source),
    escalated: first !== "retry",
    requests: report?.requests.map(({ target }) => ({ target, relevant: asksFor(target, labelled.need) })) ?? [],
    files: [...suggested].map((path) => ({ path, relevant: [labelled.file, ...labelled.related].includes(path) })),
    tokens_added: report?.tokens_added ?? 0,
    parse_ms: report?.parse_ms ?? 0,
    duration_ms: report?.duration_ms ?? 0,
    cpu_ms: Math.round((user + system) / 1000),
    // Neither may retry, so both meet the context as the first recovery left it.
    repeat_caught: await recover({ reason: labelled.again }, false) === "repeated_need",
    false_repeat: await recover(other.feedback, false) === "repeated_need",
  };
}

/** A request is relevant if at least half of it lies within the labelled need, or it holds at least half of that. */
function asksFor(target: string, need: string): boolean {
  const [asked, needed] = [target, need].map((text) => [...new Set(text.toLowerCase().match(/\w{4,}/g))]);
  const shared = asked.filter((word) => needed.includes(word)).length;
  return shared > 0 && shared * 2 >= Math.min(asked.length, needed.length);
}
