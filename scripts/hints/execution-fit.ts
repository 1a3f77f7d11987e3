// Fits what a trace adds to the odds that retrieval gives without it, so that nothing is counted twice.
import type { Repository } from "../../src/retrieval/evidence/repository.ts";
import type { Signals } from "../../src/retrieval/evidence/types.ts";
import { EXECUTION_WEIGHTS, offsetOf, Trace } from "../../src/retrieval/hints/execution.ts";
import type { ScopedFile } from "../../src/retrieval/stage.ts";
import type { TracedIssue } from "./traced-issues.ts";

/** The pieces of one file that have the same signals. */
interface Row {
  readonly path: string;
  readonly signals: Signals;
  /** Their probability without the trace, but for a factor. */
  odds: number;
  /** How many of them the fix changes. */
  changed: number;
}

export interface Case {
  readonly issue: TracedIssue;
  readonly wording: string;
  readonly rows: readonly Row[];
}

/** For each wording of an issue. */
const PENALTY = 1;
const STEPS = 100;
const STEP_SIZE = 1.5;

export function caseOf(issue: TracedIssue, wording: string, ranking: readonly ScopedFile[], known: Repository): Case {
  const trace = new Trace(issue.executed, known);
  const rows = new Map<string, Row>();
  for (const { path, score, source, pieces } of ranking) {
    trace.ofPieces(source, pieces).forEach((signals, at) => {
      const { span: [start, end], probability } = pieces[at];
      const key = JSON.stringify([path, signals]);
      const row = rows.get(key) ?? rows.set(key, { path, signals, odds: 0, changed: 0 }).get(key)!;
      row.odds += score * probability / Math.exp(offsetOf(signals));
      row.changed += Number(issue.lines[path]?.some(([from, to]) => from <= end && start <= to) ?? false);
    });
  }
  return { issue, wording, rows: [...rows.values()].filter(({ signals }) => signals.watched) };
}

/** By a softmax over each case's pieces. `watched` then gives them together the odds that they had before. */
export function fitWeights(cases: readonly Case[]): Signals {
  const weights: Signals = Object.fromEntries(Object.keys(EXECUTION_WEIGHTS).map((signal) => [signal, 0]));
  const usable = cases.filter(({ rows }) => rows.some(({ changed }) => changed));
  const penalty = PENALTY * new Set(cases.map(({ wording }) => wording)).size;
  for (let step = 0; step < STEPS; step++) {
    const slope = Object.fromEntries(Object.entries(weights).map(([signal, weight]) => [signal, -penalty * weight]));
    for (const { rows } of usable) {
      const odds = oddsOf(rows, weights);
      const [total, changed] = [sum(odds), sum(rows.map((row) => row.changed))];
      rows.forEach((row, at) => {
        const surprise = row.changed / changed - odds[at] / total;
        for (const signal in row.signals) slope[signal] += surprise * row.signals[signal];
      });
    }
    for (const signal in weights) weights[signal] += STEP_SIZE * slope[signal] / usable.length;
  }
  const gains = usable.map(({ rows }) => Math.log(sum(oddsOf(rows, weights)) / sum(oddsOf(rows, {}))));
  return { ...weights, watched: weights.watched - sum(gains) / gains.length };
}

/** The cases whose likeliest source file the fix changes, by weights fitted on the other issues. */
export function rightWhenHeldOut(cases: readonly Case[]): Case[] {
  return [...Map.groupBy(cases, ({ issue }) => issue)].flatMap(([issue, own]) => {
    const weights = fitWeights(cases.filter((other) => other.issue !== issue));
    return own.filter(({ rows }) => {
      const files = Array.from(
        Map.groupBy(rows, ({ path }) => path),
        ([path, own]) => ({ path, odds: sum(oddsOf(own, weights)) }),
      );
      return issue.files.includes(files.sort((a, b) => b.odds - a.odds)[0]?.path);
    });
  });
}

function oddsOf(rows: readonly Row[], weights: Signals): number[] {
  return rows.map(({ odds, signals }) => odds * Math.exp(offsetOf(signals, weights)));
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
