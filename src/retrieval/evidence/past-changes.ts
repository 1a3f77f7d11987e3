// Which pieces hold lines that a similar or a recent commit wrote: a bug tends to be where such work was done before.
import { addTo } from "../../core/maps.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Repository } from "./repository.ts";
import type { Piece } from "./types.ts";

export interface PastChange {
  readonly path: string;
  /** What the commit added, without indentation. */
  readonly lines: ReadonlySet<string>;
  readonly likeness: number;
  /** How many commits are newer. */
  readonly age: number;
}

// Each diff costs a few milliseconds, so only these are asked for.
const SIMILAR = { files: 6, commits: 16 } as const;
const RECENT = { files: 3, commitsEach: 4 } as const;
/** Lines are found again by their text, which a short or repeated one does not place. */
const MIN_LINE_LENGTH = 10;
const MAX_REPEATS = 3;
/** A commit this far back counts half as much as the newest. */
const HALF_AGE_COMMITS = 30;

/** `paths` are the likeliest first. */
export async function findPastChanges(
  { knowledge, history }: Repository,
  likeness: Float64Array,
  paths: readonly string[],
): Promise<PastChange[]> {
  const likeliest = paths.slice(0, SIMILAR.files);
  const similar = [...new Set(likeliest.flatMap((path) => history.changesOf(path)))]
    .sort((a, b) => likeness[b] - likeness[a] || a - b)
    .slice(0, SIMILAR.commits);
  const recent = paths.slice(0, RECENT.files).flatMap((path) => history.changesOf(path).slice(0, RECENT.commitsEach));
  const ages = new Map([...similar, ...recent].map((age) => [history.commits[age].hash, age]));
  return (await knowledge.additions([...ages.keys()], likeliest)).map(({ hash, path, lines }) => {
    const age = ages.get(hash)!;
    const telling = lines.map((line) => line.trim()).filter((line) => line.length >= MIN_LINE_LENGTH);
    return { path, lines: new Set(telling), likeness: likeness[age], age };
  });
}

export function pastChangeSignals(
  source: SourceFile,
  pieces: readonly Piece[],
  changes: readonly PastChange[],
): Record<"similarChange" | "recentChange", Float64Array> {
  const [similar, recent] = [new Float64Array(pieces.length), new Float64Array(pieces.length)];
  const holders = changes.length > 0 ? piecesByLine(source, pieces) : new Map<string, number[]>();
  for (const { lines, likeness, age } of changes) {
    const touched = new Map<number, number>();
    for (const line of lines) {
      const found = holders.get(line) ?? [];
      if (found.length > MAX_REPEATS) continue;
      for (const piece of found) touched.set(piece, Math.min(1, (touched.get(piece) ?? 0) + 1 / found.length));
    }
    const spread = Math.sqrt(Math.max(1, touched.values().reduce((a, b) => a + b, 0)));
    for (const [piece, share] of touched) {
      similar[piece] += share / spread * likeness ** 3;
      recent[piece] += share / spread / (1 + age / HALF_AGE_COMMITS);
    }
  }
  return { similarChange: similar.map(Math.sqrt), recentChange: recent.map(Math.sqrt) };
}

function piecesByLine({ lines }: SourceFile, pieces: readonly Piece[]): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  pieces.forEach(({ span: [start, end] }, piece) => {
    for (const line of lines.slice(start - 1, end)) addTo(holders, line.trim(), piece);
  });
  return holders;
}
