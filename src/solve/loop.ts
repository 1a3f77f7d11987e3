import { taskSection } from "../context/model-calls.ts";
import { throwIfInterrupted } from "../core/errors.ts";
import { paragraphs } from "../core/prompt-text.ts";
import type { Escalation, Subtask } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { EditFormat } from "../core/solve-events.ts";
import type { Baseline, Validator } from "../validation/types.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Attempt, bestAttempt, type Brief, type Proposal, type TestedEdit } from "./attempt.ts";
import type { Briefing } from "./briefing.ts";
import type { Conversation } from "./conversation.ts";
import { judge } from "./prove.ts";
import { type Halt, Refinements } from "./refinement.ts";
import { rescuePatch } from "./rescue.ts";
import { reviewPatch } from "./review.ts";
import { proposeBlocks } from "./strategies/blocks/strategy.ts";
import { chooseFormat } from "./strategies/choice.ts";
import { proposeRewrites } from "./strategies/function/strategy.ts";
import { type Assignment, formatOfStep, historyForSteps, proposeInSteps } from "./subtasks.ts";
import type { SolveOptions } from "./types.ts";

export interface LoopSetting {
  readonly run: RunContext;
  readonly options: SolveOptions;
  readonly briefing: Briefing;
  readonly conversation: Conversation;
  readonly baseline: Baseline;
  readonly workspace: Workspace;
  readonly validator: Validator;
  /** The plan, if a quorum was asked. */
  readonly subtasks?: readonly Subtask[];
}

export interface LoopResult {
  readonly history: readonly Attempt[];
  readonly halt?: Halt;
  /** What the user chose for the best patch, if they reviewed it. */
  readonly decision?: "apply" | "save";
}

type Ending = Omit<Attempt, "number" | "format">;

const PROPOSERS: Readonly<Record<EditFormat, (brief: Brief) => Promise<Proposal>>> = {
  "search-replace": proposeBlocks,
  function: proposeRewrites,
};

const CANCELLED: Ending = { outcome: "cancelled", detail: "You cancelled it.", failure: "Try another way." };
const NO_MORE = "You asked for more context, and there is no more. Make the change with what is shown.";

export class AttemptLoop {
  readonly #setting: LoopSetting;
  readonly #refinements: Refinements;
  readonly #history: Attempt[] = [];
  #limit: number;
  #halt: Halt | undefined;
  #wentOn = false;
  /** Why the running attempt's request for context was not met. */
  #impasse: Escalation | undefined;

  constructor(setting: LoopSetting) {
    this.#setting = setting;
    this.#refinements = new Refinements(setting.run, setting.briefing, setting.options.maxRefinementLoops);
    this.#limit = setting.options.maxAttempts;
  }

  async run(): Promise<LoopResult> {
    const [{ run, options, briefing }, history] = [this.#setting, this.#history];
    for (;;) {
      await this.#attemptUntilDone().catch((error: unknown) => {
        return rescuePatch(run, worthKeeping(history)?.patch, error);
      });
      const best = bestAttempt(history);
      const answer = best?.tested && await reviewPatch(run, options, best.tested);
      if (answer?.action !== "reject") return { history, halt: this.#halt, decision: answer?.action };

      const verdict = {
        outcome: "declined",
        detail: "You turned it down.",
        failure: "The user turned it down.",
      } as const;
      history[best!.number - 1] = { ...best!, ...verdict };
      run.emit({ type: "attempt.completed", attempt: best!.number, ...verdict });
      await briefing.context.addAnswer(answer.remark);
      [this.#limit, this.#halt] = [history.length + options.maxAttempts, undefined];
    }
  }

  async #attemptUntilDone(): Promise<void> {
    const [{ run, baseline }, history] = [this.#setting, this.#history];
    while (history.length < this.#limit) {
      const attempt = await this.#attempt();
      history.push(attempt);
      const { number, outcome, detail, failure, tested } = attempt;
      run.emit({ type: "attempt.completed", attempt: number, outcome, detail, failure });
      if (this.#halt || isFinal(attempt, baseline)) return;
      if (tested && number < this.#limit) await this.#refinements.followFailure(tested, this.#brief(), failure);
    }
  }

  async #attempt(): Promise<Attempt> {
    const { run, options: { editFormat = "auto", steps }, workspace } = this.#setting;
    throwIfInterrupted(run.signal);
    const number = this.#history.length + 1;
    const format = await chooseFormat(editFormat, this.#brief());
    run.emit({ type: "attempt.started", attempt: number, max_attempts: this.#limit, format });
    const ending = await (steps ? steps.run(() => this.#edit(format)) : this.#edit(format));
    if (!ending) await workspace.reset();
    return { number, format, ...ending ?? CANCELLED };
  }

  async #edit(format: EditFormat): Promise<Ending> {
    const { subtasks, briefing: { context }, validator } = this.#setting;
    const { outcome, ...rewrites } = subtasks
      ? await proposeInSteps({ ...this.#setting, subtasks, context }, (step) => this.#propose(format, step))
      : await this.#propose(format);
    if (outcome.kind !== "insufficient_context") {
      return { ...rewrites, ...await judge(outcome, this.#brief(), validator) };
    }
    const missing = this.#impasse?.missing.join(", ");
    const detail = this.#impasse
      ? `${missing ? `The model asked for ${missing}. ` : ""}${this.#impasse.message}`
      : `The model asked for more context and named nothing. ${outcome.request.reason}`;
    return { outcome: "insufficient_context", detail: detail.trim().split("\n")[0], failure: NO_MORE };
  }

  /** A request for more context that can be met costs a refinement loop, not an attempt. */
  async #propose(attemptFormat: EditFormat, step?: Assignment): Promise<Proposal> {
    const { baseline, briefing: { size }, options: { editFormat = "auto" } } = this.#setting;
    const format = step && editFormat === "auto" ? await formatOfStep(step, this.#brief(step)) : attemptFormat;
    for (;;) {
      const proposal = await PROPOSERS[format](this.#brief(step));
      if (proposal.outcome.kind !== "insufficient_context") return proposal;
      const failure = this.#history.at(-1)?.failure || baseline.failure;
      const recovered = await this.#refinements.answer(proposal.outcome.request, failure);
      if (recovered.kind === "retry") continue;
      this.#impasse = recovered.kind === "escalate" ? recovered.escalation : undefined;
      // A tiny model asks for more even with the right code before it, so it uses up its attempts first.
      if (!this.#impasse || (size === "tiny" && this.#history.length + 1 < this.#limit)) return proposal;
      const settled = await this.#refinements.escalate(this.#impasse);
      if (settled === "retry") continue;
      if (settled !== "continue") this.#halt = settled;
      // "Go on anyway" would mean nothing if this attempt were the last.
      else if (!this.#wentOn) [this.#wentOn, this.#limit] = [true, this.#limit + 1];
      return proposal;
    }
  }

  #brief(step?: Assignment): Brief {
    const { run, options, conversation, baseline, workspace, briefing: { context, size, room, notes } } = this.#setting;
    const { root, submodules } = workspace;
    const changes = step?.changes ?? [];
    const created = changes.filter(({ before }) => !before).map(({ path }) => path);
    const kept = workspace.paths.filter((path) => !changes.some((change) => change.path === path && !change.after));
    const scope = {
      root,
      paths: [...kept, ...created].sort(),
      submodules,
      shownPaths: [...context.current.files.map(({ path }) => path), ...created],
      allowTestEdits: options.allowTestEdits ?? false,
    };
    const task = paragraphs(taskSection(context), step?.orders);
    const history = historyForSteps(this.#history, this.#setting.subtasks);
    const known = { context: context.current, requested: this.#refinements.requested, history };
    return { run, conversation, size, room, notes, baseline, task, scope, ...known };
  }
}

/** The best patch that the tests did not refuse, or else the last that the user did. */
export function worthKeeping(history: readonly Attempt[]): TestedEdit | undefined {
  const best = bestAttempt(history);
  return (best && best.outcome !== "failed" ? best : history.findLast(({ outcome }) => outcome === "declined"))?.tested;
}

/** Without a target, another attempt has nothing to do better than an unverified one. */
function isFinal({ outcome }: Attempt, baseline: Baseline): boolean {
  return outcome === "solved" || outcome === "no_regression" ||
    (outcome === "unverified" && baseline.targets.length === 0);
}
