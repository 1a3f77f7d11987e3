import type { Signals } from "./types.ts";

/** Signals of every file in the repository, a column each, with plain words for the strongest contribution. */
export class SignalSheet {
  readonly columns: Map<string, Float64Array> = new Map();
  readonly #details = new Map<number, Map<string, { amount: number; words: string }>>();

  constructor(private readonly size: number) {}

  column(signal: string): Float64Array {
    if (!this.columns.has(signal)) this.columns.set(signal, new Float64Array(this.size));
    return this.columns.get(signal)!;
  }

  add(signal: string, file: number, amount: number, words: string): void {
    this.column(signal)[file] += amount;
    const details = this.#details.get(file) ?? new Map();
    if (amount > (details.get(signal)?.amount ?? 0)) details.set(signal, { amount, words });
    this.#details.set(file, details);
  }

  /** For evidence that does not add up: the strongest counts. */
  raise(signal: string, file: number, to: number, words: string): void {
    const shortfall = to - this.column(signal)[file];
    if (shortfall > 0) this.add(signal, file, shortfall, words);
  }

  /** Sets a column to scores as shares of the best among the files that `counts`, so that tasks compare. */
  setRelative(signal: string, scores: Float64Array, counts: (file: number) => boolean): void {
    this.columns.set(signal, relativeToBest(scores, counts));
  }

  signalsOf(file: number): Signals {
    const signals: Signals = {};
    this.columns.forEach((column, signal) => signals[signal] = column[file]);
    return signals;
  }

  detailsOf(file: number): Record<string, string> {
    return Object.fromEntries([...this.#details.get(file) ?? []].map(([signal, { words }]) => [signal, words]));
  }
}

/** Those that do not count can exceed the best; this keeps them from running away. */
const CEILING = 1.5;

export function relativeToBest(scores: Float64Array, counts: (position: number) => boolean = () => true): Float64Array {
  let best = 0;
  for (let i = 0; i < scores.length; i++) if (scores[i] > best && counts(i)) best = scores[i];
  const shares = new Float64Array(scores.length);
  for (let i = 0; i < scores.length; i++) if (scores[i] > 0) shares[i] = Math.min(CEILING, scores[i] / best);
  return shares;
}
