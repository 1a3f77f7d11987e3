// People tend to go on where they left off. The ratios here come from `scripts/hints/recent-work.ts`.
import type { RunContext } from "../../core/run-context.ts";
import { listOwnCommits, listTouched, listTrackedPaths, readChangedLines } from "../../git/recent-work.ts";
import { kindOf } from "../evidence/file-kinds.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Repository } from "../evidence/repository.ts";
import type { Piece, Signals } from "../evidence/types.ts";
import { NAMING_SIGNALS, PLAINLY_NAMED } from "../reasons.ts";
import type { RecentWork, Span } from "../types.ts";
import type { Hints } from "./types.ts";

/** Each of n files has 1 + this / n times the odds of a file like it, so a sweeping change counts for little. */
const EXCESS_ODDS = { uncommitted: 35, committed: 15 } as const;
/** Of a piece near an uncommitted change, against the rest of its file. */
const NEAR_ODDS = 6.6;
export const NEAR_LINES: number = 3;
/** Beyond this the odds are not even doubled, and git is not asked for the lines. */
const MAX_FILES = 40;
const MAX_CANDIDATES = 12;

/** Start it before the index is refreshed, so that git works meanwhile. What git cannot tell is left out. */
export async function readRecentWork({ repo, signal }: RunContext): Promise<RecentWork> {
  const readUncommitted = async (): Promise<RecentWork["uncommitted"]> => {
    const sources = (await listTouched(repo, signal)).filter((path) => kindOf(path) === "source");
    return await readChangedLines(repo, sources.length > MAX_FILES ? [] : sources, signal);
  };
  const [uncommitted, tracked, commits] = await Promise.all([
    readUncommitted().catch(() => undefined),
    listTrackedPaths(repo, signal).catch(() => undefined),
    listOwnCommits(repo, signal).catch(() => []),
  ]);
  // Before the first commit every file is new.
  return { uncommitted: uncommitted ?? new Map(), tracked: uncommitted && tracked && new Set(tracked), commits };
}

export function recentWorkHints({ uncommitted, tracked, commits }: RecentWork, repository: Repository): Hints {
  const { paths, positions, history, isSource, sourcesChangedBy } = repository;
  const found = new Map<string, { odds: number; reason: string }>();
  const add = (files: readonly string[], excess: number, reason: string): void => {
    const odds = 1 + excess / files.length;
    for (const path of files.length > MAX_FILES ? [] : files) {
      if (odds > (found.get(path)?.odds ?? 1)) found.set(path, { odds, reason });
    }
  };
  const own = commits.map((wanted) => history.commits.findIndex(({ hash }) => hash === wanted)).filter((at) => at >= 0);
  const untracked = tracked ? paths.filter((path, file) => isSource(file) && !tracked.has(path)) : [];
  const edited = [...uncommitted.keys()].filter((path) => positions.has(path));
  const committed = [...new Set(own.flatMap(sourcesChangedBy))].map((file) => paths[file]);
  // Apart, so that a library that was copied in does not drown an edit.
  add(edited, EXCESS_ODDS.uncommitted, "has uncommitted changes");
  add(untracked, EXCESS_ODDS.uncommitted, "is new and not committed");
  const unfinished = new Set(found.keys());
  add(committed, EXCESS_ODDS.committed, "was changed by one of your latest commits");
  const ofFile = (path: string): number => Math.log(found.get(path)?.odds ?? 1);
  return {
    paths: [...unfinished].sort((a, b) => ofFile(b) - ofFile(a)).slice(0, MAX_CANDIDATES),
    ofFile,
    ofPieces({ path }, pieces, evidence): number[] {
      // Nearly everyone has recent commits, and they must not make a guess look like a find.
      if (!found.has(path) || !(evidence.isTied || unfinished.has(path))) return pieces.map(() => 0);
      const { most, signals } = namingOf(path, evidence);
      if (most >= PLAINLY_NAMED && namedness(signals) < most) return pieces.map(() => 0);
      const namesPlace = namedness({ ...signals, pathNamed: 0 }) >= PLAINLY_NAMED;
      return nearChanges(pieces, namesPlace ? [] : uncommitted.get(path) ?? []).map((offset) => offset + ofFile(path));
    },
    reasonsFor: (path) => found.has(path) ? [found.get(path)!.reason] : [],
  };
}

/** Habit only decides between files that the task names equally, or not at all. */
function namingOf(path: string, { candidates }: Evidence): { most: number; signals: Signals } {
  return {
    most: Math.max(0, ...candidates.map(({ signals }) => signals.test && !signals.pathNamed ? 0 : namedness(signals))),
    signals: candidates.find((candidate) => candidate.path === path)?.signals ?? {},
  };
}

function namedness(signals: Signals): number {
  return NAMING_SIGNALS.reduce((sum, signal) => sum + (signals[signal] ?? 0), 0);
}

/** Moves odds within the file, and adds none to it. */
function nearChanges(pieces: readonly Piece[], changes: readonly Span[]): number[] {
  const odds = pieces.map(({ span: [start, end] }) =>
    changes.some(([from, to]) => from - NEAR_LINES <= end && start <= to + NEAR_LINES) ? NEAR_ODDS : 1
  );
  const mean = odds.reduce((a, b) => a + b, 0) / odds.length;
  return odds.map((own) => Math.log(own / mean));
}
