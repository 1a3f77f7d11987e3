// Evidence from past commits that are like the task, or that it names.
import { bestOf, bm25 } from "../../knowledge/bm25.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import { relativeToBest, type SignalSheet } from "./sheet.ts";

const SIMILAR_COMMITS = 40;
/** A commit that the task names by its hash outranks any that only shares its words. */
const NAMED_LIKENESS = 1.2;

export function commitLikeness(
  repository: Repository,
  task: TaskAnalysis,
  queries: TaskQueries,
  messages: Matches,
): Float64Array {
  const byTitle = relativeToBest(bm25(messages, queries.title));
  const likeness = relativeToBest(bm25(messages, queries.whole)).map((score, i) => (score + byTitle[i]) / 2);
  for (const commit of namedCommits(repository, task)) likeness[commit] = NAMED_LIKENESS;
  return likeness;
}

export function addHistory(
  sheet: SignalSheet,
  repository: Repository,
  task: TaskAnalysis,
  likeness: Float64Array,
): void {
  const { history, positions, isSource, sourcesChangedBy } = repository;
  for (const commit of bestOf(likeness, SIMILAR_COMMITS)) {
    const { subject, paths } = history.commits[commit];
    const worth = likeness[commit] ** 3 / Math.sqrt(Math.max(1, sourcesChangedBy(commit).length));
    for (const file of paths.flatMap((path) => positions.get(path) ?? [])) {
      sheet.add("similarCommits", file, worth, `changed by a similar commit, "${subject.slice(0, 80)}"`);
    }
  }
  const similar = sheet.column("similarCommits").map(Math.sqrt);
  sheet.setRelative("similarCommits", similar, isSource);

  for (const commit of namedCommits(repository, task)) {
    const files = sourcesChangedBy(commit);
    const words = `changed by commit ${history.commits[commit].hash.slice(0, 10)}, which the task names`;
    for (const file of files) sheet.raise("namedCommit", file, 1 / Math.sqrt(files.length), words);
  }
}

function namedCommits({ history }: Repository, { hashes }: TaskAnalysis): number[] {
  return hashes.map((prefix) => history.commits.findIndex(({ hash }) => hash.startsWith(prefix))).filter((i) => i >= 0);
}
