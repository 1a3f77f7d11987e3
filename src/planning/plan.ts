// Plan, vote, recover, and plan again, until the quorum passes a plan or the user is needed.
import { ownFailure } from "../context/model-calls.ts";
import type { PreparedTask, TaskOptions } from "../context/prepared-task.ts";
import type { Feedback, RecoverySettings } from "../context/recovery/types.ts";
import { gapsSection, stalenessSection, taskSection } from "../context/sections.ts";
import type { Escalation, PlanStatus, QuorumResult, Subtask, Vote } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Prompt } from "../models/fit-prompt.ts";
import { objectIn } from "../models/json.ts";
import { describeRejection, PLAN_SCHEMA, planningPrompt, readPlan } from "./planner.ts";
import { readJudgement, seatVoters, tally, VOTE_SCHEMA, type Voter, votingPrompt } from "./quorum.ts";
import type { PlanResult } from "./types.ts";

/** `model` plans, and votes too unless there are `voterModels`. */
interface Planning extends PreparedTask, RecoverySettings, Omit<TaskOptions, "recovery"> {
  readonly run: RunContext;
  readonly voters: number;
}

type Ballot = Pick<Vote, "judgement" | "abstention">;

const DEFAULT_THRESHOLD: number = 0.75;
const DEFAULT_MAX_RETRIES: number = 2;

const INSTRUCTIONS = "You plan and review changes to a repository, of which you see a part. You answer in JSON.";
/** Seeds tell voters apart only if there is some chance in the sampling. */
const VOTING_TEMPERATURE = 0.3;
const RETRY_TEMPERATURE = 0.5;
const SEED_LIMIT = 2 ** 31;

const AFTER_ESCALATION = { continue: "accepted", stop: "rejected", unanswered: "needs_input" } as const;

export async function makePlan(
  run: RunContext,
  options: TaskOptions,
  prepared: PreparedTask,
  voters: number,
): Promise<PlanResult> {
  const planning: Planning = { ...options, ...options.recovery, ...prepared, run, voters };
  const { recovery, calls, maxRetries = DEFAULT_MAX_RETRIES } = planning;
  let rejection: string | undefined;
  for (let round = 1;; round++) {
    const subtasks = await decompose(planning, round, rejection);
    const quorum = await vote(planning, round, subtasks);
    const end = (status: PlanStatus, escalation: Escalation | null = null): PlanResult => {
      run.emit({ type: "plan.completed", status, rounds: round });
      const { answered: _answered, ...verdict } = quorum;
      return {
        task_id: run.taskId,
        status,
        subtasks,
        ...verdict,
        rounds: round,
        recovered_files: recovery.ledger.files,
        open_gaps: recovery.ledger.openGaps,
        questions: escalation?.questions ?? [],
        escalation,
        tokens: calls.usage,
      };
    };
    if (quorum.pass) return end("passed");
    if (!quorum.failure_category) return end("rejected");
    // Complaints of missing context are out of date once it is there.
    rejection = quorum.failure_category === "bad_decomposition" ? describeRejection(subtasks, quorum) : undefined;

    const escalation = await mend(planning, quorum, round <= maxRetries);
    if (!escalation) continue;
    const settled = await recovery.escalate("quorum", escalation);
    if (settled !== "retry") return end(AFTER_ESCALATION[settled], settled === "unanswered" ? escalation : null);
  }
}

/** Undefined where another round can do better without the user. */
async function mend(planning: Planning, quorum: QuorumResult, mayRetry: boolean): Promise<Escalation | undefined> {
  const { context, recovery } = planning;
  const { failure_category, reasoning: reason, missing_context } = quorum;
  if (failure_category !== "bad_decomposition") {
    const unclear = failure_category === "unclear_task";
    await context.session.put("refinement_request", { reason, missing_context, unclear } satisfies Feedback);
    const recovered = await recovery.recover("quorum", mayRetry);
    if (recovered.kind !== "nothing_asked") return recovered.kind === "escalate" ? recovered.escalation : undefined;
  }
  return mayRetry ? undefined : recovery.describe("retries_used_up", reason);
}

async function decompose(planning: Planning, round: number, rejection?: string): Promise<Subtask[]> {
  const { run, context, calls, model, temperature = 0 } = planning;
  run.emit({ type: "plan.started", round });
  const indexed = (await (await context.knowledge()).files()).map(({ path }) => path);
  const prompt = planningPrompt(promptBase(planning), rejection);
  const ask = async (least: number): Promise<Subtask[]> => {
    const call = { purpose: "plan", schema: PLAN_SCHEMA, temperature: Math.max(temperature, least) };
    const reply = await calls.fitAndSend(model, prompt, { ...call, seed: seedOf(planning, round) });
    return readPlan(objectIn(reply.text), indexed);
  };
  let subtasks = await ask(rejection ? RETRY_TEMPERATURE : 0);
  if (subtasks.length === 0) subtasks = await ask(2 * RETRY_TEMPERATURE);
  if (subtasks.length === 0) {
    run.emit({ type: "warning", message: `${model.name} wrote no plan that can be read, so the task is one step.` });
    subtasks = [{ description: context.request.task.split("\n")[0], files: [] }];
  }
  run.emit({ type: "plan.proposed", round, subtasks });
  return subtasks;
}

async function vote(planning: Planning, round: number, subtasks: readonly Subtask[]): Promise<QuorumResult> {
  const { run, model, voterModels = [], steps, threshold = DEFAULT_THRESHOLD } = planning;
  const voters = seatVoters(planning.voters, voterModels.length > 0 ? voterModels : [model]);
  run.emit({ type: "quorum.started", round, voters: voters.length });
  const votes = new Map<Voter, Vote>();
  const record = (voter: Voter, ballot: Ballot): void => {
    votes.set(voter, { voter: voter.number, model: voter.model.name, lens: voter.lens, ...ballot });
    run.emit({ type: "quorum.voted", round, ...votes.get(voter)! });
  };
  const voteAll = (): Promise<void> =>
    inLanes(voters, async (voter) => record(voter, await askVoter(planning, round, subtasks, voter)));
  await (steps ? steps.run(voteAll) : voteAll());
  for (const voter of voters) if (!votes.has(voter)) record(voter, { judgement: null, abstention: "Cancelled." });
  const result = tally(voters.map((voter) => votes.get(voter)!), threshold);
  run.emit({ type: "quorum.completed", round, ...result });
  return result;
}

async function askVoter(planning: Planning, round: number, plan: readonly Subtask[], voter: Voter): Promise<Ballot> {
  const { calls, temperature = VOTING_TEMPERATURE } = planning;
  const seed = seedOf(planning, round * planning.voters + voter.number);
  const call = { purpose: "vote", schema: VOTE_SCHEMA, temperature, seed };
  try {
    const reply = await calls.fitAndSend(voter.model, votingPrompt(promptBase(planning), plan, voter.lens), call);
    const judgement = readJudgement(objectIn(reply.text)) ?? null;
    return { judgement, abstention: judgement ? null : "Its reply was cut off, or holds no confidence from 0 to 1." };
  } catch (error) {
    return { judgement: null, abstention: ownFailure(error) };
  }
}

/** As many at once as each server works on: one that waits in a server's queue would count as silent. */
async function inLanes(voters: readonly Voter[], ask: (voter: Voter) => Promise<void>): Promise<void> {
  const queues = Map.groupBy(voters, ({ model }) => model.concurrency === 1 ? model.provider : model);
  const lanes = [...queues.values()].flatMap((queue) =>
    Array.from({ length: Math.min(queue.length, queue[0].model.concurrency) }, () => queue)
  );
  const ends = await Promise.allSettled(lanes.map(async (queue) => {
    for (let voter; (voter = queue.shift());) await ask(voter);
  }));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}

function promptBase({ context, recovery, notes }: Planning): Omit<Prompt, "request"> {
  const { context: sources, files } = context.current;
  return {
    files,
    parts: {
      instructions: INSTRUCTIONS,
      project_notes: notes,
      task: taskSection(context),
      sources,
      staleness_notes: stalenessSection(context.current),
      open_gaps: gapsSection(recovery.ledger.openGaps),
    },
  };
}

function seedOf({ seed = 0 }: Planning, offset: number): number {
  return (seed + offset) % SEED_LIMIT;
}
