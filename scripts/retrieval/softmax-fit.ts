// Fits a linear model by a softmax over each group's rows, with an L2 penalty.
import type { Signals } from "../../src/retrieval/evidence/types.ts";
import { valueNamed } from "../../src/retrieval/scoring.ts";

export interface Group {
  /** What it is held out by. */
  readonly fold: string;
  readonly rows: readonly Signals[];
  /** For each row, how much of the right answer it is. */
  readonly targets: readonly number[];
}

interface DenseGroup {
  readonly fold: string;
  readonly values: Float64Array;
  readonly targets: readonly number[];
  readonly mass: number;
}

const MAX_STEPS = 60;
const TOLERANCE = 1e-3;

export class SoftmaxFit {
  readonly #signals: readonly string[];
  readonly #groups: readonly DenseGroup[];
  readonly #penalty: number;
  readonly #overall: Float64Array;
  readonly #curvature: Float64Array[];
  readonly #fitted = new Map<string | undefined, Signals>();

  constructor(groups: Iterable<Group>, signals: readonly string[], penalty: number) {
    this.#signals = signals;
    this.#penalty = penalty;
    const readers = signals.map(valueNamed);
    this.#groups = Iterator.from(groups).filter(({ targets }) => targets.some(Boolean)).map(
      ({ fold, rows, targets }) => {
        const values = new Float64Array(rows.length * signals.length);
        rows.forEach((row, r) => readers.forEach((valueOf, s) => values[r * signals.length + s] = valueOf(row)));
        return { fold, values, targets, mass: targets.reduce((a, b) => a + b, 0) };
      },
    ).toArray();
    this.#overall = this.#minimise(this.#groups, new Float64Array(signals.length));
    this.#curvature = this.#hessian(this.#groups, this.#overall);
  }

  /** The weights fitted on every group, or on all outside one fold. */
  weights(withoutFold?: string): Signals {
    if (!this.#fitted.has(withoutFold)) this.#fitted.set(withoutFold, this.#fit(withoutFold));
    return this.#fitted.get(withoutFold)!;
  }

  #fit(withoutFold?: string): Signals {
    const kept = this.#groups.filter(({ fold }) => fold !== withoutFold);
    // The loss is convex, so starting from the overall fit changes how soon the minimum is reached, not which it is.
    const fitted = kept.length === this.#groups.length
      ? this.#overall
      : this.#minimise(kept, this.#overall, this.#curvature);
    return Object.fromEntries(this.#signals.map((signal, s) => [signal, Number(fitted[s].toFixed(2))]));
  }

  /** Newton's method, halving a step that does not lower the loss. */
  #minimise(groups: readonly DenseGroup[], start: Float64Array, curvature?: Float64Array[]): Float64Array {
    let [weights, here] = [start, this.#slope(groups, start)];
    for (let step = 0; step < MAX_STEPS; step++) {
      const direction = solve(curvature ?? this.#hessian(groups, weights), here.gradient);
      if (direction.every((change) => Math.abs(change) < TOLERANCE)) break;
      for (let scale = 1; scale > 1e-3; scale /= 2) {
        const next = weights.map((weight, s) => weight - scale * direction[s]);
        const there = this.#slope(groups, next);
        if (there.loss > here.loss) continue;
        [weights, here] = [next, there];
        break;
      }
    }
    return weights;
  }

  #slope(groups: readonly DenseGroup[], weights: Float64Array): { loss: number; gradient: Float64Array } {
    const width = weights.length;
    const gradient = weights.map((weight) => this.#penalty * weight);
    let loss = weights.reduce((sum, weight) => sum + this.#penalty * weight ** 2 / 2, 0);
    for (const { values, targets, mass } of groups) {
      probabilities(values, weights).forEach((probability, r) => {
        if (targets[r] > 0) loss -= targets[r] * Math.log(probability);
        const error = mass * probability - targets[r];
        for (let s = 0; s < width; s++) gradient[s] += error * values[r * width + s];
      });
    }
    return { loss, gradient };
  }

  #hessian(groups: readonly DenseGroup[], weights: Float64Array): Float64Array[] {
    const width = weights.length;
    const hessian = Array.from(weights, (_, s) => new Float64Array(width).fill(this.#penalty, s, s + 1));
    const addOuter = (vector: Float64Array, scale: number): void => {
      for (let s = 0; s < width; s++) {
        if (vector[s] !== 0) { for (let t = 0; t < width; t++) hessian[s][t] += scale * vector[s] * vector[t]; }
      }
    };
    for (const { values, mass } of groups) {
      const mean = new Float64Array(width);
      probabilities(values, weights).forEach((probability, r) => {
        const row = values.subarray(r * width, (r + 1) * width);
        for (let s = 0; s < width; s++) mean[s] += probability * row[s];
        addOuter(row, mass * probability);
      });
      addOuter(mean, -mass);
    }
    return hessian;
  }
}

function probabilities(values: Float64Array, weights: Float64Array): Float64Array {
  const shares = new Float64Array(values.length / weights.length);
  let [highest, total] = [-Infinity, 0];
  for (let r = 0, at = 0; r < shares.length; r++) {
    for (let s = 0; s < weights.length; s++) shares[r] += values[at++] * weights[s];
    highest = Math.max(highest, shares[r]);
  }
  for (let r = 0; r < shares.length; r++) total += shares[r] = Math.exp(shares[r] - highest);
  return shares.map((share) => share / total);
}

/** Gauss-Jordan elimination; the matrix is positive definite, so it needs no pivoting. */
function solve(matrix: readonly Float64Array[], vector: Float64Array): Float64Array {
  const rows = matrix.map((row, i) => Float64Array.of(...row, vector[i]));
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row[i] / pivot[i];
      if (row !== pivot) { for (let k = i; k < row.length; k++) row[k] -= factor * pivot[k]; }
    }
  });
  return Float64Array.from(rows, (row, i) => row[rows.length] / row[i]);
}
