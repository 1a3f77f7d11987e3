// How much each word of a task says about where to look, as this repository's own history shows.
import { memoize } from "../../core/maps.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { Repository } from "./repository.ts";

/** A term's worth, like an inverse frequency. */
export type TermWorth = (term: number) => number;

const MAX_COMMITS = 80;
/** Until this many commits say otherwise, half the files that a word is about hold it. */
const PRIOR_COMMITS = 3;

/**
 * "Crash" is rare in code, but the files that commits about crashes change seldom hold it, while those of commits about
 * a "cursor" do. A term is worth the log of the odds that such a file holds it, over the odds that any changed file does.
 */
export function tellingWords(repository: Repository, inFiles: Matches, inCommits: Matches): TermWorth {
  const { paths, history, isSource, sourcesChangedBy } = repository;
  const weights = Float64Array.from(paths, (path, file) => isSource(file) ? 1 + history.changesOf(path).length : 0);
  const total = weights.reduce((a, b) => a + b, 0);
  const holds = new Int32Array(paths.length).fill(-1);
  return memoize((term: number): number => {
    let holding = 0;
    for (const file of inFiles.documentsWith(term)) [holds[file], holding] = [term, holding + weights[file]];
    const byChance = (holding + total / (paths.length + 1) + 0.5) / (total * 1.05 + 2);
    let [commits, hits] = [PRIOR_COMMITS, PRIOR_COMMITS * (1 + byChance) / 2];
    for (const commit of inCommits.documentsWith(term).slice(0, MAX_COMMITS)) {
      const files = sourcesChangedBy(commit);
      if (files.length === 0) continue;
      const worth = 1 / Math.sqrt(files.length);
      commits += worth;
      for (const file of files) if (holds[file] === term) hits += worth / files.length;
    }
    const whenMeant = Math.min(0.95, hits / commits);
    return Math.max(0.05, Math.log(whenMeant / (1 - whenMeant) * (1 - byChance) / byChance));
  });
}
