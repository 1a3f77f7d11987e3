import type { Options } from "../../app/form.ts";
import type { ValueType } from "../../config/values.ts";
import type { Spending, Spread, Stats } from "../../context/recovery/stats.ts";
import { count, duration, localTime, oneLine, some, table } from "../../core/format.ts";
import { plural } from "../../core/text.ts";
import { dim, type Text } from "../../present/text.ts";
import type { Command, Outcome } from "../command.ts";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Read as the time at which it begins. */
const PERIOD: ValueType<string> = {
  expected: "a period such as 30m, 12h, 7d or 4w, or a date such as 2026-01-31",
  read(raw: unknown): string | undefined {
    const [, amount, unit] = /^(\d{1,5})([mhdw])$/.exec(String(raw)) ?? [];
    if (unit) return new Date(Date.now() - Number(amount) * UNIT_MS[unit]).toISOString();
    const [, day] = /^\d{4}-\d\d-(\d\d)$/.exec(String(raw)) ?? [];
    const date = new Date(`${raw}T00:00`);
    // The 31st of February would be read as a day in March.
    return date.getDate() === Number(day) ? date.toISOString() : undefined;
  },
};

const FLAGS = {
  since: { type: PERIOD, placeholder: "WHEN", help: "only runs since then: 12h, 7d, 4w or a date (default: all)" },
} as const satisfies Options;

export const command: Command<typeof FLAGS> = {
  flags: FLAGS,
  examples: ["cra stats", "cra stats --since 7d --format json"],
  async run({ project, call, flags: { since } }): Promise<Outcome> {
    const stats = await (await project()).stats(since, call);
    const period = since ? ` since ${localTime(since)}` : "";
    if (stats.runs === 0) return { json: stats, text: [`No run has called a model${period}.`] };
    const recoveries = plural(stats.recoveries, "recovery", "recoveries");
    const heading = `${plural(stats.runs, "run")} with a model${period}, and ${recoveries}.`;
    return { json: stats, text: [heading, ...recoveryLines(stats), ...spendingLines(stats)] };
  },
};

function recoveryLines(stats: Stats): Text[] {
  if (stats.recoveries === 0) return [];
  const share = (part: number): string => `${count(part)} (${Math.round(100 * part / stats.recoveries)}%)`;
  const spread = (values: Spread | null, format: (value: number) => string): string =>
    values ? `mean ${format(values.mean)}, p95 ${format(values.p95)}, maximum ${format(values.max)}` : "none";
  return [
    "",
    ...table([
      ["Recovered", share(stats.recovered)],
      ["Escalated", share(stats.escalated)],
      ["Tokens added", spread(stats.tokens_added, count)],
      ["Latency", spread(stats.latency_ms, duration)],
    ]),
    ...stats.topics.length > 0 ? ["", "Most requested:"] : [],
    ...table(stats.topics.map(({ topic, requests }) => [count(requests), oneLine(topic, 100)]), "  "),
  ];
}

function spendingLines({ phases, saved, unpriced_models }: Stats): Text[] {
  const money = ({ cost }: Spending): string => cost === null ? "unknown" : cost.toFixed(4);
  const rows = phases.map((spent) => [
    spent.phase,
    ...[spent.calls, spent.prompt_tokens, spent.completion_tokens].map(count),
    money(spent),
  ]);
  const tokens = plural(saved.prompt_tokens + saved.completion_tokens, "token");
  return [
    "",
    ...table([["PHASE", "CALLS", "TOKENS IN", "TOKENS OUT", "COST"], ...rows]),
    "",
    saved.runs === 0
      ? "Saved: nothing, as recovery has rescued no run."
      : `Saved: ${tokens} (cost ${money(saved)}), already spent by ${plural(saved.runs, "run")} that recovery rescued.`,
    ...unpriced_models.length > 0 ? [dim(`[prices] in the config has no prices for ${some(unpriced_models)}.`)] : [],
  ];
}
