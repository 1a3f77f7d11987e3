// Has each voter judge a plan, in the way that its model can.
import { modelSize } from "../context/model-size.ts";
import { ownFailure } from "../core/errors.ts";
import { memoize } from "../core/maps.ts";
import type { QuorumResult, Subtask, Vote } from "../core/recovery-events.ts";
import { objectIn } from "../models/json.ts";
import type { Model } from "../models/types.ts";
import { checkPlan } from "./checks.ts";
import { DEFAULT_THRESHOLD, type Planning, promptBase, seedOf } from "./planning.ts";
import { judgeByQuestions } from "./questions.ts";
import { readJudgement, seatVoters, tally, type UnderReview, VOTE_SCHEMA, type Voter, votingPrompt } from "./quorum.ts";

type Ballot = Pick<Vote, "judgement" | "abstention">;

/** Seeds tell voters apart only if there is some chance in the sampling. */
const VOTING_TEMPERATURE = 0.3;

export async function vote(planning: Planning, round: number, subtasks: readonly Subtask[]): Promise<QuorumResult> {
  const { run, model, voterModels = [], steps, threshold = DEFAULT_THRESHOLD } = planning;
  const voters = seatVoters(planning.voters, voterModels.length > 0 ? voterModels : [model]);
  run.emit({ type: "quorum.started", round, voters: voters.length });
  const votes = new Map<Voter, Vote>();
  const record = (voter: Voter, ballot: Ballot): void => {
    votes.set(voter, { voter: voter.number, model: voter.model.name, lens: voter.lens, ...ballot });
    run.emit({ type: "quorum.voted", round, ...votes.get(voter)! });
  };
  const checked = await checkPlan(planning, subtasks);
  const findings = checked.faults.map(({ problem }) => problem);
  // Odds owe nothing to a seed, so the voters of one model share its answers.
  const question = memoize((model: Model) => judgeByQuestions(planning, model, subtasks, checked));
  const ask = async (voter: Voter): Promise<Ballot> => {
    const isQuestioned = modelSize(voter.model) === "tiny" && voter.model.capabilities.recite;
    const judgement = isQuestioned && await question(voter.model);
    return judgement
      ? { judgement, abstention: null }
      : await askToWrite(planning, round, { subtasks, findings }, voter);
  };
  const abstain = (error: unknown): Ballot => ({ judgement: null, abstention: ownFailure(error) });
  const voteAll = (): Promise<void> => inLanes(voters, async (voter) => record(voter, await ask(voter).catch(abstain)));
  await (steps ? steps.run(voteAll) : voteAll());
  for (const voter of voters) if (!votes.has(voter)) record(voter, { judgement: null, abstention: "Cancelled." });
  const result = tally(voters.map((voter) => votes.get(voter)!), threshold);
  run.emit({ type: "quorum.completed", round, ...result });
  return result;
}

async function askToWrite(planning: Planning, round: number, plan: UnderReview, voter: Voter): Promise<Ballot> {
  const { calls, temperature = VOTING_TEMPERATURE } = planning;
  const seed = seedOf(planning, round * planning.voters + voter.number);
  const call = { purpose: "vote", schema: VOTE_SCHEMA, temperature, seed };
  const reply = await calls.fitAndSend(voter.model, votingPrompt(promptBase(planning), plan, voter.lens), call);
  const judgement = readJudgement(objectIn(reply.text)) ?? null;
  return { judgement, abstention: judgement ? null : "Its reply was cut off, or holds no confidence from 0 to 1." };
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
