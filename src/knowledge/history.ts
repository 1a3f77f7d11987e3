import { addTo } from "../core/maps.ts";

export interface PastCommit {
  readonly hash: string;
  readonly subject: string;
  /** Under today's names. Empty for a bulk commit. */
  readonly paths: readonly string[];
}

export type StoredCommit = readonly [hash: string, subject: string, paths: string[], renames: [string, string][]];

/** The indexed ancestors of HEAD, and what they say of each file. */
export class History {
  /** Newest first. */
  readonly commits: readonly PastCommit[];
  readonly #commitsByPath = new Map<string, number[]>();

  constructor(newestFirst: readonly StoredCommit[]) {
    const nameToday = new Map<string, string>();
    this.commits = newestFirst.map(({ 0: hash, 1: subject, 2: paths, 3: renames }, position) => {
      for (let i = 0; i < paths.length; i++) {
        addTo(this.#commitsByPath, paths[i] = nameToday.get(paths[i]) ?? paths[i], position);
      }
      if (renames.length > 0) {
        const moves = renames.map(([from, to]) => [from, nameToday.get(to) ?? to]);
        for (const [from, today] of moves) nameToday.set(from, today);
      }
      return { hash, subject, paths };
    });
  }

  /** The positions in `commits` of those that changed this file, ascending. Their number is its churn. */
  changesOf(path: string): readonly number[] {
    return this.#commitsByPath.get(path) ?? [];
  }

  /** How many commits changed each other file together with this one. */
  cochanges(path: string): Map<string, number> {
    const counts = new Map<string, number>();
    for (const position of this.changesOf(path)) {
      for (const other of this.commits[position].paths) counts.set(other, (counts.get(other) ?? 0) + 1);
    }
    counts.delete(path);
    return counts;
  }
}
