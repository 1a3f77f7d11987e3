// Two linear models turn signals into probabilities: which file, and which piece given its file. Each runs twice, so
// that what looks likely the first time can lend weight to its neighbours the second.
import type { Candidate, MeasuredPiece, Signals } from "./evidence/types.ts";
import fitted from "./weights.json" with { type: "json" };

export interface Weights {
  readonly file: Readonly<Signals>;
  readonly piece: Readonly<Signals>;
}

/** Written by `deno task fit`. */
export const FITTED_WEIGHTS: Weights = fitted;

export interface Scored {
  /** Those that were measured, and those that came from neighbours. */
  readonly signals: readonly Signals[];
  readonly probabilities: readonly number[];
}

export function scorePieces(pieces: readonly MeasuredPiece[], weights: Readonly<Signals>): Scored {
  const logits = pieces.map(({ signals }) => dot(signals, weights));
  const first = softmax(logits);
  const gains = pieces.map(() => ({ calledByLikely: 0, callsLikely: 0, besideLikely: 0 }));
  pieces.forEach(({ uses }, i) => {
    gains[i].besideLikely = (first[i - 1] ?? 0) + (first[i + 1] ?? 0);
    for (const used of uses) {
      gains[used].calledByLikely += first[i] / Math.sqrt(uses.length);
      gains[i].callsLikely += first[used];
    }
  });
  const lent = gains.map((gain) => mapValues(gain, Math.sqrt));
  const second = logits.map((logit, i) => logit + dot(lent[i], weights));
  return {
    signals: pieces.map(({ signals }, i) => ({ ...signals, ...lent[i] })),
    probabilities: softmax(second),
  };
}

export function scoreFiles(
  candidates: readonly Pick<Candidate, "signals" | "relations">[],
  weights: Readonly<Signals>,
): Scored {
  const first = softmax(candidates.map(({ signals }) => dot(signals, weights)));
  const signals = candidates.map(({ signals: own, relations }): Signals => {
    const gain: Signals = {};
    for (const { other, signal, strength } of relations) gain[signal] = (gain[signal] ?? 0) + strength * first[other];
    return { ...own, ...gain };
  });
  return { signals, probabilities: softmax(signals.map((all) => dot(all, weights))) };
}

export function softmax(logits: readonly number[]): number[] {
  const total = logSumExp(logits);
  return logits.map((logit) => Math.exp(logit - total));
}

function logSumExp(logits: readonly number[]): number {
  const highest = logits.reduce((a, b) => Math.max(a, b), -Infinity);
  return highest + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - highest), 0));
}

function dot(signals: Readonly<Signals>, weights: Readonly<Signals>): number {
  let sum = 0;
  for (const signal in signals) sum += signals[signal] * (weights[signal] ?? 0);
  return sum;
}

function mapValues(signals: Signals, change: (value: number) => number): Signals {
  const changed: Signals = {};
  for (const signal in signals) changed[signal] = change(signals[signal]);
  return changed;
}
