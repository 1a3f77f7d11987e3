// Evidence from all that commits have said of a file: their words are a user's more often than the code's are.
import { inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

/** A word in more commits says next to nothing of any file. */
const MAX_COMMITS = 400;

export function addCommitWords(
  sheet: SignalSheet,
  repository: Repository,
  queries: TaskQueries,
  messages: Matches,
): void {
  for (const [name, query] of [["Title", queries.title], ["Prose", queries.prose]] as const) {
    const { share, lift } = scoreLogs(repository, query, messages);
    sheet.setRelative(`log${name}`, share, repository.isSource);
    sheet.setRelative(`lift${name}`, lift, repository.isSource);
  }
}

function scoreLogs(
  { paths, history, sourcesChangedBy }: Repository,
  query: Query,
  messages: Matches,
): Record<"share" | "lift", Float64Array> {
  const [share, lift] = [new Float64Array(paths.length), new Float64Array(paths.length)];
  for (const [term, weight] of query) {
    const commits = messages.documentsWith(term);
    if (commits.length > MAX_COMMITS) continue;
    const changes = new Map<number, number>();
    for (const files of commits.map(sourcesChangedBy)) {
      for (const file of files) changes.set(file, (changes.get(file) ?? 0) + 1 / Math.sqrt(files.length));
    }
    const worth = weight * inverseFrequency(messages, term);
    for (const [file, count] of changes) {
      const byChance = (history.changesOf(paths[file]).length + 5) * commits.length / history.commits.length;
      share[file] += worth * count / (commits.length + 2);
      lift[file] += weight * Math.max(0, Math.log((count + 0.5) / (byChance + 0.5)));
    }
  }
  return { share, lift };
}
