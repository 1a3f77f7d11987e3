import { throwIfInterrupted } from "../core/errors.ts";
import type { EditFormat } from "../core/solve-events.ts";
import type { Usage } from "../models/types.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import { type Attempt, bestAttempt, type Brief, type Proposal } from "./attempt.ts";
import { chooseFormat } from "./format-choice.ts";
import { proposeRewrites } from "./function-format/propose.ts";
import { judge } from "./judge.ts";
import { missingItems, requestFromFailure, type TaskContext, withTopics } from "./refinement.ts";
import { rescuePatch } from "./rescue.ts";
import { proposeBlocks } from "./search-replace.ts";
import type { SolveOptions } from "./types.ts";
import type { Baseline, Validator } from "./validation/types.ts";
import type { Workspace } from "./workspace/types.ts";

export interface Loop {
  /** The part of a brief that is the same for every attempt. */
  readonly setting: Omit<Brief, "context" | "requested" | "scope" | "history">;
  readonly options: SolveOptions;
  readonly context: TaskContext;
  readonly workspace: Workspace;
  readonly validator: Validator;
}

export interface LoopResult {
  readonly history: readonly Attempt[];
  readonly baseline: Baseline;
  readonly usage: Usage;
}

const PROPOSERS: Readonly<Record<EditFormat, (brief: Brief) => Promise<Proposal>>> = {
  "search-replace": proposeBlocks,
  function: proposeRewrites,
};

export async function runAttempts(loop: Loop): Promise<LoopResult> {
  const { setting: { run, baseline, conversation }, options, context } = loop;
  const history: Attempt[] = [];
  while (history.length < options.maxAttempts) {
    const attempt = await runAttempt(loop, history).catch((error: unknown) => {
      const best = bestAttempt(history);
      return rescuePatch(run, best?.outcome === "partial" ? best.tested?.patch : undefined, error);
    });
    history.push(attempt);
    const { number, outcome, detail, failure, tested } = attempt;
    run.emit({ type: "attempt.completed", attempt: number, outcome, detail, failure });
    if (isFinal(attempt, baseline)) break;
    if (tested && number < options.maxAttempts) {
      await context.widen(requestFromFailure(tested, briefFor(loop, history)), failure);
    }
  }
  return { history, baseline, usage: conversation.usage };
}

async function runAttempt(loop: Loop, history: readonly Attempt[]): Promise<Attempt> {
  const { setting: { run }, options, context, validator } = loop;
  throwIfInterrupted(run.signal);
  const number = history.length + 1;
  const format = await chooseFormat(options.editFormat ?? "auto", briefFor(loop, history));
  run.emit({ type: "attempt.started", attempt: number, max_attempts: options.maxAttempts, format });
  // A request for more context that retrieval can meet costs a refinement loop, not an attempt.
  for (;;) {
    const brief = briefFor(loop, history);
    const { outcome, ...rewrites } = await PROPOSERS[format](brief);
    if (outcome.kind !== "insufficient_context") {
      return { number, format, ...rewrites, ...await judge(outcome, brief, validator) };
    }
    const request = withTopics(outcome.request);
    const answer = await context.widen(request, history.at(-1)?.failure || brief.baseline.failure);
    if (answer !== "widened") return { number, format, ...refusal(request, answer) };
  }
}

function refusal(request: RefinementRequest, why: "unchanged" | "exhausted"): Omit<Attempt, "number" | "format"> {
  const missing = missingItems(request).join(", ");
  const detail = !missing
    ? `The model asked for more context and named nothing. ${request.reason}`
    : `The model asked for ${missing}, and ${
      why === "exhausted" ? "no refinement loop is left" : "retrieval has no more of it to show"
    }.`;
  return {
    outcome: "insufficient_context",
    detail: detail.trim().split("\n")[0],
    failure: "You asked for more context, and there is no more. Make the change with what is shown.",
    unmet: missing ? { request, why } : undefined,
  };
}

function briefFor({ setting, options, context, workspace }: Loop, history: readonly Attempt[]): Brief {
  const { root, paths, submodules } = workspace;
  const shownPaths = context.current.files.map(({ path }) => path);
  const scope = { root, paths, submodules, shownPaths, allowTestEdits: options.allowTestEdits ?? false };
  return { ...setting, context: context.current, requested: context.requested, scope, history };
}

/** Without a target, another attempt has nothing to do better than an unverified one. */
function isFinal({ outcome }: Attempt, baseline: Baseline): boolean {
  return outcome === "solved" || outcome === "no_regression" ||
    (outcome === "unverified" && baseline.targets.length === 0);
}
