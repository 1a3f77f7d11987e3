// The second look: the likeliest candidates are read, and cut into pieces that are measured against the task.
import { setImmediate } from "node:timers/promises";
import type { Evidence } from "./gather.ts";
import { findPastChanges } from "./past-changes.ts";
import { measurePieces } from "./piece-signals.ts";
import type { Repository } from "./repository.ts";
import type { MeasuredPiece, ReadFile, Signals } from "./types.ts";

/** `chosen` are positions among the candidates, likeliest first. A file that is gone is left out. */
export async function readCandidates(
  repository: Repository,
  evidence: Evidence,
  chosen: readonly number[],
): Promise<ReadFile[]> {
  const candidateAt = new Map(chosen.map((candidate) => [evidence.candidates[candidate].path, candidate]));
  const paths = [...candidateAt.keys()];
  // Git works on the diffs while the files are read.
  const changes = findPastChanges(repository, evidence.likeness, paths);
  changes.catch(() => {});
  await setImmediate();
  const sources = await repository.knowledge.sources(paths);
  return (await measurePieces(sources, repository, evidence, changes)).map((pieces, i) => (
    { candidate: candidateAt.get(sources[i].path)!, source: sources[i], signals: fromPieces(pieces), pieces }
  ));
}

function fromPieces(pieces: readonly MeasuredPiece[]): Signals {
  const best = (signal: string): number => pieces.reduce((most, { signals }) => Math.max(most, signals[signal]), 0);
  const total = (of: (piece: MeasuredPiece) => number): number => pieces.reduce((sum, piece) => sum + of(piece), 0);
  const tokens = total((piece) => piece.tokens) + 1;
  return {
    phrases: best("phrases"),
    comments: total((piece) => piece.signals.comments * piece.tokens) / tokens,
    logic: Math.sqrt(100 * total(({ signals }) => Math.expm1(signals.branches)) / tokens),
  };
}
