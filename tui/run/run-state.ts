// What a run is doing, as a reducer of its events.
import type { CraEvent, EventOf } from "../../src/core/events.ts";
import { count, oneLine } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import type { CheckPurpose } from "../../src/core/validation-events.ts";
import { dim, dotted, type Text, yellow } from "../../src/present/text.ts";
import { type Shares, sharesOfPrompt } from "../components/budget-bar.tsx";
import { patchTotals } from "../components/diff.tsx";
import { type ModelCall, startedCall, withPiece } from "./model-call.ts";

export interface Activity {
  readonly label: string;
  readonly since: number;
  readonly detail?: Text;
  readonly progress?: EventOf<"progress">;
  readonly call?: ModelCall;
  readonly runsCheck?: boolean;
  readonly voters?: number;
  readonly votesCast?: number;
}

export interface Budget {
  readonly shares: Shares;
  readonly earlier?: Shares;
  readonly pruned: readonly Text[];
  /** Whether its bar stays in the scrollback. */
  readonly kept: boolean;
}

export interface RunState {
  readonly startedAt: number;
  readonly activity: Activity;
  /** What Ctrl-O prints: the last reply or test output. */
  readonly lastOutput: string;
  /** The files before retrieval, and after each of its stages. */
  readonly funnel: readonly number[];
  readonly budget?: Budget;
  readonly sharesByPurpose: Readonly<Record<string, Shares>>;
  readonly attempt?: string;
  readonly isRetry?: boolean;
  readonly attemptHasBar?: boolean;
  readonly spent: number;
  /** Set once the model is open. */
  readonly hasBegun?: boolean;
  readonly step?: string;
  /** The subject of the latest tool call, if there has been one. */
  readonly lastSubject?: string;
  /** All that the attempt has changed so far, and that in figures. */
  readonly patch?: string;
  readonly patchTotals?: Text;
}

/** A `control` is meant to fail. */
export const CHECKS: Readonly<Record<CheckPurpose, { label: string; note?: string; control?: true }>> = {
  setup: { label: "Setup" },
  baseline: { label: "Baseline", note: "before any edit", control: true },
  traced: { label: "Trace", note: "to see what the tests run", control: true },
  lint: { label: "Lint" },
  targets: { label: "Tests", note: "the targets" },
  likely: { label: "Tests", note: "the nearest" },
  cross_test: { label: "Tests", note: "another candidate's", control: true },
  suite: { label: "Tests", note: "all of them" },
  rerun: { label: "Tests", note: "those that flipped, again" },
  without_edit: { label: "Control", note: "without the edit, where they should fail", control: true },
  broken_on_purpose: { label: "Control", note: "with the edit broken on purpose", control: true },
};

/** The prompts whose bars stay in the scrollback, and are compared from one to the next. */
const MAIN_PURPOSES: readonly string[] = ["solve", "plan", "proofread"];
const OF_INDEXING: readonly CraEvent["type"][] = ["progress", "index.completed", "enrich.completed"];
const KEPT_OUTPUT_CHARACTERS = 200_000;

export function startedRun(label: string, detail?: Text): RunState {
  const activity = { label, detail, since: Date.now() };
  return { startedAt: activity.since, activity, lastOutput: "", funnel: [], sharesByPurpose: {}, spent: 0 };
}

/** What an event changes. */
export function reduce(state: RunState, event: CraEvent, now: number): Partial<RunState> {
  const { activity, funnel } = state;
  const begin = (label: string, more?: Partial<Activity>): Activity => ({ label, since: now, ...more });
  const carryOn = (label: string, more: Partial<Activity>): Activity =>
    begin(label, { ...more, since: activity.label === label ? activity.since : now });
  const resting = begin("Working");
  // The index may be refreshed while the first tests run.
  if (activity.runsCheck && OF_INDEXING.includes(event.type)) return {};
  switch (event.type) {
    case "progress": {
      const label = event.unit === "bytes" ? "Model" : "Index";
      if (event.done < event.total) return { activity: carryOn(label, { progress: event }) };
      return { activity: event.unit === "bytes" ? resting : carryOn(label, { detail: dim("linking imports") }) };
    }
    case "index.completed":
      return { activity: carryOn("Index", { detail: dim("describing the files") }) };
    case "enrich.completed":
      return { activity: state.hasBegun ? resting : begin("Model", { detail: dim("opening") }) };
    case "turn.started":
      return { activity: resting, hasBegun: true };
    case "solve.started":
      return { activity: begin("Workspace", { detail: dim("updating the private copy") }) };
    case "stage.started":
      return { activity: carryOn("Context", { detail: dotted(funnelText(funnel), dim(event.stage)) }) };
    case "stage.completed":
      return { funnel: [...funnel.length > 0 ? funnel : [event.files_in], event.files_out] };
    case "retrieval.completed":
      return funnel.length > 0 ? { funnel: [], activity: resting } : {};
    case "check.started": {
      const detail = dim(oneLine(event.command, 56));
      return { lastOutput: "", activity: begin(CHECKS[event.purpose].label, { detail, runsCheck: true }) };
    }
    case "check.output":
      return { lastOutput: (state.lastOutput + event.text).slice(-KEPT_OUTPUT_CHARACTERS) };
    case "check.completed":
      return { lastOutput: event.output, activity: resting };
    case "attempt.started": {
      const attempt = `attempt ${event.attempt} of ${event.max_attempts}`;
      // Only an agent goes on with what it has changed.
      const edits = state.step && event.format === "agent" ? {} : { step: undefined, patch: "", patchTotals: "" };
      return { attempt, isRetry: event.attempt > 1, attemptHasBar: false, activity: resting, ...edits };
    }
    case "step.started":
      return { step: `step ${event.step} of ${event.max_steps}` };
    case "tool.started":
      return { activity: begin(oneLine(event.name, 9), { detail: oneLine(event.subject, 56) }) };
    case "tool.completed":
      return { lastSubject: event.subject, lastOutput: "", activity: resting };
    case "agent.edited":
    case "attempt.edited":
      return { patch: event.patch, patchTotals: patchTotals(event.patch) };
    case "plan.started":
      return { isRetry: event.round > 1 };
    case "prompt.fitted":
      return fitted(state, event);
    case "model.started": {
      // Voters write at the same time, and the others are part of a stage.
      if (["vote", "judge", "words"].includes(event.purpose)) return {};
      const call = startedCall(event.purpose, event.prompt_tokens);
      return { activity: begin(call.label, { call }) };
    }
    case "model.delta":
    case "model.reasoning": {
      if (!activity.call) return {};
      const call = withPiece(activity.call, event.type === "model.delta" ? "reply" : "reasoning", event.text, now);
      return { lastOutput: call.reply, activity: { ...activity, call } };
    }
    case "model.completed": {
      const spent = state.spent + event.usage.prompt + event.usage.completion;
      return activity.call ? { spent, lastOutput: event.reply, activity: resting } : { spent };
    }
    case "quorum.started":
      return { activity: begin("Quorum", { voters: event.voters }) };
    case "quorum.voted":
      return { activity: { ...activity, votesCast: (activity.votesCast ?? 0) + 1 } };
    case "recovery.started":
      return { activity: begin("Recover", { detail: `looking for ${plural(event.requests.length, "thing")}` }) };
    case "workspace.opened":
    case "attempt.completed":
    case "quorum.completed":
    case "recovery.completed":
      return { activity: resting };
    default:
      return {};
  }
}

export function funnelText([all, ...kept]: readonly number[]): Text {
  return all === undefined ? "" : [plural(all, "file"), kept.map((files) => [dim(" → "), count(files)])];
}

function fitted(state: RunState, event: EventOf<"prompt.fitted">): Partial<RunState> {
  const { purpose } = event;
  const shares = sharesOfPrompt(event, !!state.isRetry);
  const pruned = event.pruned.map(({ name, before, after }) => [
    yellow("pruned "),
    `${name.replaceAll("_", " ")} ${count(before)} → ${count(after)}`,
  ]);
  if (event.components.steps !== undefined) {
    // Its other parts move only by the chat template, which says nothing.
    const earlier = { ...shares, steps: state.budget?.shares.steps ?? 0 };
    return { budget: { shares, pruned, kept: false, earlier } };
  }
  if (!MAIN_PURPOSES.includes(purpose)) return { budget: { shares, pruned, kept: false } };
  // An attempt proofreads several definitions, and one bar stands for them all.
  const kept = purpose !== "proofread" || !state.attemptHasBar;
  return {
    budget: { shares, pruned, kept, earlier: state.sharesByPurpose[purpose] },
    sharesByPurpose: { ...state.sharesByPurpose, [purpose]: shares },
    attemptHasBar: true,
  };
}
