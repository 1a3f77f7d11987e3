// Four small linear models turn signals into probabilities, each by a softmax: which file, by the index; which piece,
// given its file; which file, once the likeliest are read; and which piece, once likely pieces have lent weight to those
// around them. A fifth says how far to trust the first file.
import type { Candidate, Reading, Signals } from "./evidence/types.ts";
import fitted from "./weights.json" with { type: "json" };

/** A weight is of one signal, or of the product of two: `size*length`. */
export type Weights = Readonly<Record<"file" | "piece" | "reading" | "joint" | "confidence", Readonly<Signals>>>;

/** Written by `deno task fit`. */
export const FITTED_WEIGHTS: Weights = fitted;

/** Keeps logarithms and ratios finite. */
export const TINY: number = 1e-12;

const FILES_TO_READ = 18;
const NEIGHBOURS_TO_READ = 3;
const MOST_CERTAIN = 0.999;

/** Reads from a row what a weight of this name applies to. */
export function valueNamed(name: string): (row: Signals) => number {
  const [first, second] = name.split("*");
  return second ? (row) => (row[first] ?? 0) * (row[second] ?? 0) : (row) => row[first] ?? 0;
}

export function logitsOf(rows: readonly Signals[], weights: Readonly<Signals>): number[] {
  const logits = rows.map(() => 0);
  for (const [name, weight] of Object.entries(weights)) {
    const valueOf = valueNamed(name);
    for (let i = 0; i < rows.length; i++) logits[i] += weight * valueOf(rows[i]);
  }
  return logits;
}

export function softmax(logits: readonly number[]): number[] {
  const highest = logits.reduce((a, b) => Math.max(a, b), -Infinity);
  const shares = logits.map((logit) => Math.exp(logit - highest));
  const total = shares.reduce((a, b) => a + b, 0);
  return shares.map((share) => share / total);
}

export function probabilitiesOf(rows: readonly Signals[], weights: Readonly<Signals>): number[] {
  return softmax(logitsOf(rows, weights));
}

export function signalsOf(measured: readonly { readonly signals: Signals }[]): Signals[] {
  return measured.map(({ signals }) => signals);
}

/** The likeliest candidates, best first, and then the source files that are most closely tied to them. */
export function worthReading(candidates: readonly Candidate[], priors: readonly number[]): number[] {
  const ranked = [...candidates.keys()].sort((a, b) => priors[b] - priors[a]);
  const ties = candidates.map(({ relations, signals }, i) =>
    signals.test || signals.document ? 0 : priors[i] ** 0.5 *
      relations.reduce((sum, { other, strength }) => sum + strength * priors[other], 0)
  );
  const neighbours = ranked.slice(FILES_TO_READ).filter((i) => ties[i] > 0).sort((a, b) => ties[b] - ties[a]);
  return [...ranked.slice(0, FILES_TO_READ), ...neighbours.slice(0, NEIGHBOURS_TO_READ)];
}

/** The rows of the `reading` model. `pieceLogits` are those of the `piece` model, for each reading. */
export function readingSignals(
  candidates: readonly Candidate[],
  priors: readonly number[],
  readings: readonly Pick<Reading, "candidate" | "signals">[],
  pieceLogits: readonly (readonly number[])[],
): Signals[] {
  return readings.map(({ candidate, signals }, i) => {
    const lent: Signals = {};
    for (const { other, signal, strength } of candidates[candidate].relations) {
      lent[signal] = (lent[signal] ?? 0) + strength * priors[other];
    }
    const lifted = (signal: string): number => Math.log1p(Math.sqrt((lent[signal] ?? 0) / (priors[candidate] + TINY)));
    return {
      ...signals,
      prior: Math.log(priors[candidate] + TINY),
      bestPiece: pieceLogits[i].reduce((a, b) => Math.max(a, b), pieceLogits[i][0] ?? 0),
      importedByLikelier: lifted("importedByLikely"),
      changesWithLikelier: lifted("changesWithLikely"),
    };
  });
}

/** The two rows of the `confidence` model: the first file is one to change, or it is not. */
export function confidenceSignals(bestScore: number): [Signals, Signals] {
  const best = Math.min(MOST_CERTAIN, Math.max(TINY, bestScore));
  return [{ always: 1, odds: Math.log(best / (1 - best)) }, {}];
}
