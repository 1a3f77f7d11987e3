// The agent: the model looks, edits and runs commands in a copy of its own, and what differs there is its proposal.
import type { AgentStop } from "../../../core/agent-events.ts";
import { plural } from "../../../core/text.ts";
import { textOf } from "../../../edits/guard/tree.ts";
import { editReply } from "../../../edits/from-blocks.ts";
import { findContextRequest } from "../../../edits/parse/context-request.ts";
import type { Reply } from "../../../models/types.ts";
import type { Attempt, Proposal, Strategy } from "../strategy.ts";
import { feedbackOn, NO_CALL, STOPPED } from "./instructions.ts";
import { patchOf } from "./patch.ts";
import { Session } from "./session.ts";

/** The last sentence of a reply that only announces a call. */
const ANNOUNCES = /(^|[.!\n]\s*)((now|next|first),? )?(let me(?! know)|let['’]s|I['’]ll|I will|I need to)\b[^\n]*$|:$/i;

export function createStrategy(): Strategy {
  return new Agent();
}

class Agent implements Strategy {
  readonly takesWholePlan = true;
  #session: Session | undefined;
  #sessions = 0;
  #round: number | undefined;
  #heard = 0;
  #stepsLeft = 0;
  #stepsTaken = 0;
  #leftOut: readonly string[] = [];

  get steps(): number {
    return this.#stepsTaken;
  }

  get draft(): string | undefined {
    return this.#session?.standing.patch;
  }

  async propose(attempt: Attempt): Promise<Proposal> {
    const session = await this.#sessionFor(attempt);
    const { reply, stop } = await this.#work(session, attempt).finally(() => session.copy.settle());
    const request = reply && findContextRequest(reply.text);
    if (request) return { outcome: { kind: "insufficient_context", request } };
    if (stop) attempt.run.emit({ type: "agent.stopped", reason: stop, message: describeStop(stop, attempt) });
    const { outcome, leftOut } = await patchOf(session.copy, attempt.scope);
    this.#leftOut = leftOut;
    return {
      outcome,
      stop,
      isLast: stop !== undefined || this.#stepsLeft <= 0,
      persists: true,
      wasDeniedTestEdit: session.copy.wasDeniedTestEdit,
      message: reply?.text.trim(),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#session?.[Symbol.asyncDispose]();
  }

  /** A new candidate starts afresh. After a failed proof or the user's refusal, the agent goes on where it was. */
  async #sessionFor(attempt: Attempt): Promise<Session> {
    const { history, round, means } = attempt;
    const isNewRound = round !== this.#round;
    const declined = isNewRound ? history.findLast(({ outcome }) => outcome === "declined") : undefined;
    const unheard = declined ?? history.slice(this.#heard).at(-1);
    [this.#round, this.#heard] = [round, history.length];
    if (isNewRound) this.#stepsLeft = means.maxSteps;
    if (!this.#session || (isNewRound && !declined)) {
      await this.#session?.[Symbol.asyncDispose]();
      return this.#session = await Session.open(attempt, this.#sessions++);
    }
    const session = this.#session;
    if (unheard) {
      session.window.say(feedbackOn(unheard, this.#leftOut));
      if (unheard.tested || unheard.outcome === "rejected") session.standing.testsSaid(unheard.failure);
      session.circles.forgive();
    }
    session.resume(attempt);
    return session;
  }

  /** Steps until a reply makes no call. */
  async #work(session: Session, attempt: Attempt): Promise<{ reply?: Reply; stop?: AgentStop }> {
    const { run, size, history, means: { steps, maxSteps } } = attempt;
    const changesAtStart = session.copy.changes;
    // Left free, a tiny model explains what it would do.
    const needsPush = size === "tiny" || history.at(-1)?.outcome === "no_change";
    let wasReminded = false;
    for (let isFirst = true; this.#stepsLeft > 0; isFirst = false) {
      for (const text of steps?.takeCorrections() ?? []) session.correct(text);
      this.#stepsTaken++;
      run.emit({ type: "step.started", step: maxSteps - --this.#stepsLeft, max_steps: maxSteps });
      const isIdle = session.copy.changes === changesAtStart;
      const take = (): Promise<Reply> => session.step(needsPush && (size === "tiny" ? isIdle : isFirst));
      const reply = await (steps ? steps.run(take) : take());
      if (!reply && !await goesOnAfterStop(session, attempt)) return { stop: "user" };
      const isOver = reply && !reply.toolCalls?.length && reply.finish === "complete" && !steps?.hasCorrections;
      if (isOver) {
        const feedback = await takeBlocks(session, reply);
        const announces: boolean = !wasReminded && isIdle && feedback === undefined &&
          ANNOUNCES.test(reply.text.trim());
        if (!feedback && !announces) return { reply };
        session.window.say(feedback || NO_CALL);
        wasReminded ||= announces;
      }
      if (session.circles.isStuck) return { stop: "loop" };
    }
    return { stop: "max_steps" };
  }
}

/** A model that knows SEARCH/REPLACE blocks may write those instead of calls. Gives "" once made, or what was wrong. */
async function takeBlocks(session: Session, { text }: Reply): Promise<string | undefined> {
  if (!/^<{5,9} SEARCH/m.test(text)) return undefined;
  const news = Array.from(text.matchAll(/^={5,9}\n([^]+?)^>{5,9}/gm), ([, lines]) => lines);
  const isMade = (lines: string): boolean => session.copy.changes.some(({ after }) => textOf(after).includes(lines));
  if (news.length > 0 && news.every(isMade)) return "";
  const outcome = await session.copy.edit(async (draft) => void await editReply(draft, text));
  session.reportFiles();
  // After edits by tools, the blocks are most likely a summary of those.
  return "feedback" in outcome && session.copy.changes.length === 0 ? outcome.feedback : "";
}

async function goesOnAfterStop(session: Session, { means: { steps, askUser } }: Attempt): Promise<boolean> {
  await session.copy.refresh();
  session.reportFiles();
  session.window.say(STOPPED);
  if (steps?.hasCorrections) return true;
  const answer = await askUser?.afterStop?.() ?? { action: "continue" };
  if (answer.action === "correct") session.correct(answer.text);
  return answer.action !== "finish";
}

function describeStop(stop: AgentStop, { means }: Attempt): string {
  if (stop === "max_steps") return `The agent used up its ${plural(means.maxSteps, "step")}.`;
  return stop === "loop" ? "The agent was stopped, as it kept repeating itself." : "You stopped the agent.";
}
