// What the raw log says of recoveries, tokens and cost. These are the JSON of `cra stats`: snake_case, never renamed.
import type { TableSettings } from "../../config/settings.ts";
import type { EventOf } from "../../core/events.ts";
import { compareText } from "../../core/text.ts";
import type { LoggedEvent } from "../../store/raw-log.ts";
import { needKey } from "./feedback/parse.ts";

type Prices = NonNullable<TableSettings["prices"]>;

export interface Spread {
  readonly mean: number;
  readonly p95: number;
  readonly max: number;
}

export interface Spending {
  readonly calls: number;
  readonly prompt_tokens: number;
  readonly completion_tokens: number;
  /** Null unless every model that was called has both prices. */
  readonly cost: number | null;
}

export interface Stats {
  readonly runs: number;
  readonly recoveries: number;
  readonly recovered: number;
  readonly escalated: number;
  /** The rates and spreads are null where there was no recovery. */
  readonly success_rate: number | null;
  readonly escalation_rate: number | null;
  /** Of the recoveries that succeeded. */
  readonly tokens_added: Spread | null;
  readonly latency_ms: Spread | null;
  readonly topics: readonly { readonly topic: string; readonly requests: number }[];
  readonly phases: readonly ({ readonly phase: string } & Spending)[];
  readonly unpriced_models: readonly string[];
  /** What runs had spent when recovery kept them from stopping, for those that then succeeded without the user. */
  readonly saved: { readonly runs: number } & Spending;
}

export const STATS_EVENTS: readonly LoggedEvent["type"][] = [
  "recovery.completed",
  "escalation.raised",
  "model.completed",
  "run.finished",
];

type Call = EventOf<"model.completed">;

const PHASES: Readonly<Record<string, string>> = {
  judge: "retrieval",
  words: "retrieval",
  vote: "quorum",
  explain: "recovery",
  plan: "plan",
  enrich: "enrich",
};
const SUCCESSES: readonly (string | undefined)[] = ["passed", "solved", "no_regression"];
const MAX_TOPICS = 10;

/** `runs` holds the events of each run, in order. */
export function summarise(runs: readonly (readonly LoggedEvent[])[], prices: Prices = {}): Stats {
  const events = runs.flat();
  const recoveries = events.filter((event) => event.type === "recovery.completed");
  const calls = events.filter((event) => event.type === "model.completed");
  const recovered = recoveries.filter((recovery) => recovery.recovered);
  // A solve may put off an escalation, so only one that was raised counts.
  const escalated =
    events.filter(({ type }, i) => type === "recovery.completed" && events[i + 1]?.type === "escalation.raised").length;
  const rate = (count: number): number | null => recoveries.length > 0 ? count / recoveries.length : null;
  const rescued = runs.map(callsBeforeRescue).filter((calls) => calls !== undefined);
  return {
    runs: runs.length,
    recoveries: recoveries.length,
    recovered: recovered.length,
    escalated,
    success_rate: rate(recovered.length),
    escalation_rate: rate(escalated),
    tokens_added: spreadOf(recovered.map(({ tokens_added }) => tokens_added)),
    latency_ms: spreadOf(recoveries.map(({ duration_ms }) => duration_ms)),
    topics: topicsOf(recoveries),
    phases: [...Map.groupBy(calls, ({ purpose }) => PHASES[purpose] ?? "solve")]
      .map(([phase, ofPhase]) => ({ phase, ...spendingOf(ofPhase, prices) })),
    unpriced_models: [...new Set(calls.filter((call) => costOf(call, prices) === undefined).map(({ model }) => model))],
    saved: { runs: rescued.length, ...spendingOf(rescued.flat(), prices) },
  };
}

export function spreadOf(values: readonly number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = values.toSorted((a, b) => a - b);
  const mean = Math.round(sorted.reduce((sum, value) => sum + value, 0) / sorted.length);
  return { mean, p95: sorted[Math.ceil(sorted.length * 0.95) - 1], max: sorted.at(-1)! };
}

/** A failed test is tried again in any case, so widening the context for it rescues nothing. */
function callsBeforeRescue(run: readonly LoggedEvent[]): Call[] | undefined {
  const succeeded = run.some((event) => event.type === "run.finished" && SUCCESSES.includes(event.status));
  const rescue = run.findLastIndex((event) =>
    event.type === "recovery.completed" && event.recovered && event.trigger !== "test_failure"
  );
  if (!succeeded || rescue < 0 || run.some(({ type }) => type === "escalation.raised")) return undefined;
  return run.slice(0, rescue).filter((event) => event.type === "model.completed");
}

function topicsOf(recoveries: readonly EventOf<"recovery.completed">[]): Stats["topics"] {
  return [...Map.groupBy(recoveries.flatMap(({ requests }) => requests), needKey).values()]
    .map((same) => ({ topic: same[0].target, requests: same.length }))
    .sort((a, b) => b.requests - a.requests || compareText(a.topic, b.topic))
    .slice(0, MAX_TOPICS);
}

function spendingOf(calls: readonly Call[], prices: Prices): Spending {
  const sum = (value: (call: Call) => number): number => calls.reduce((total, call) => total + value(call), 0);
  const cost = sum((call) => costOf(call, prices) ?? NaN);
  return {
    calls: calls.length,
    prompt_tokens: sum(({ usage }) => usage.prompt),
    completion_tokens: sum(({ usage }) => usage.completion),
    cost: Number.isNaN(cost) ? null : Number(cost.toFixed(8)),
  };
}

function costOf({ model, usage }: Call, prices: Prices): number | undefined {
  const { input, output } = Object.hasOwn(prices, model) ? prices[model] : {};
  return input === undefined || output === undefined
    ? undefined
    : (usage.prompt * input + usage.completion * output) / 1e6;
}
