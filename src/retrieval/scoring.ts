// Four small linear models turn signals into probabilities, each by a softmax: which file, by the index; which file,
// once the likeliest are read; which piece, given its file; and which piece of all, once likely pieces have lent weight
// to those around them.
import type { Candidate, MeasuredPiece, Reading, Signals } from "./evidence/types.ts";
import fitted from "./weights.json" with { type: "json" };

export type Weights = Readonly<Record<"file" | "reading" | "piece" | "joint", Readonly<Signals>>>;

/** Written by `deno task fit`. */
export const FITTED_WEIGHTS: Weights = fitted;

const FILES_TO_READ = 18;
const NEIGHBOURS_TO_READ = 3;
/** Keeps logarithms and ratios finite. */
const TINY = 1e-12;
/** What a likely file lends its imports, which a change to any part of it may have to extend. */
const IMPORTS_SHARE = 0.02;

export function probabilitiesOf(
  rows: readonly Signals[],
  weights: Readonly<Signals>,
  offsets: readonly number[] = [],
): number[] {
  const terms = Object.entries(weights);
  const logits = rows.map((row, i) =>
    terms.reduce((sum, [signal, weight]) => sum + (row[signal] ?? 0) * weight, offsets[i] ?? 0)
  );
  const highest = logits.reduce((a, b) => Math.max(a, b), -Infinity);
  const shares = logits.map((logit) => Math.exp(logit - highest));
  const total = shares.reduce((a, b) => a + b, 0);
  return shares.map((share) => share / total);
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

/** The rows of the `reading` model. */
export function readingSignals(
  candidates: readonly Candidate[],
  priors: readonly number[],
  readings: readonly Reading[],
): Signals[] {
  return readings.map(({ candidate, signals }) => {
    const lent: Signals = {};
    for (const { other, signal, strength } of candidates[candidate].relations) {
      lent[signal] = (lent[signal] ?? 0) + strength * priors[other];
    }
    const lifted = (signal: string): number => Math.log1p(Math.sqrt((lent[signal] ?? 0) / (priors[candidate] + TINY)));
    return {
      ...signals,
      ...lent,
      prior: Math.log(priors[candidate] + TINY),
      importedByLikelier: lifted("importedByLikely"),
      changesWithLikelier: lifted("changesWithLikely"),
    };
  });
}

/** The rows of the `joint` model: one for each piece of each reading. `files` has the readings' probabilities. */
export function jointSignals(
  readings: readonly Reading[],
  files: readonly number[],
  pieceWeights: Readonly<Signals>,
): Signals[] {
  const inFile = readings.flatMap(({ pieces }) => probabilitiesOf(signalsOf(pieces), pieceWeights));
  const fileOf = readings.flatMap(({ pieces }, file) => pieces.map(() => file));
  const sizes = readings.map(({ pieces }) => pieces.reduce((sum, { tokens }) => sum + tokens, 1));
  const pieces = readings.flatMap((reading) => reading.pieces);
  const own = inFile.map((probability, i) => probability * files[fileOf[i]]);
  const { calledBy, calls } = lendAlongUses(pieces, own);

  return pieces.map(({ copies, tokens, signals }, i) => {
    const file = fileOf[i];
    const lift = (lent: number): number => Math.log1p(lent / (own[i] + 1e-9));
    const beside = (other: number): number => fileOf[other] === file ? own[other] : 0;
    return {
      file: Math.log(files[file] + TINY),
      piece: Math.log(inFile[i] + TINY),
      fileSize: Math.log(sizes[file]),
      inLikelyFile: lift(files[file] * tokens / sizes[file]),
      importsOfLikely: lift(files[file] * signals.imports * IMPORTS_SHARE),
      besideLikely: lift(beside(i - 1) + beside(i + 1)),
      calledByLikely: lift(calledBy[i]),
      callsLikely: lift(calls[i]),
      copyOfLikely: lift(copies.reduce((sum, other) => sum + own[other], 0)),
    };
  });
}

function lendAlongUses(
  pieces: readonly MeasuredPiece[],
  probabilities: readonly number[],
): { calledBy: Float64Array; calls: Float64Array } {
  const [users, calledBy, calls] = Array.from({ length: 3 }, () => new Float64Array(pieces.length));
  for (const { uses } of pieces) for (const used of uses) users[used]++;
  pieces.forEach(({ uses }, i) => {
    for (const used of uses) {
      calledBy[used] += probabilities[i] / Math.sqrt(uses.length);
      calls[i] += probabilities[used] / Math.sqrt(users[used]);
    }
  });
  return { calledBy, calls };
}
