// What makes a file likely to change, whatever the task.
import { isBarrel } from "./file-kinds.ts";
import type { Repository } from "./repository.ts";
import type { Signals } from "./types.ts";

/** A commit this far back counts half as much towards recent churn. */
const HALF_LIFE_COMMITS = 300;

export function priorSignals({ paths, kinds, graph, history, sourcesChangedBy }: Repository, file: number): Signals {
  const changes = history.changesOf(paths[file]);
  const recent = changes.map((age) => 0.5 ** (age / HALF_LIFE_COMMITS) / Math.max(1, sourcesChangedBy(age).length));
  return {
    test: Number(kinds[file] === "test"),
    document: Number(kinds[file] === "document"),
    peripheral: Number(kinds[file] === "peripheral"),
    barrel: Number(isBarrel(paths[file])),
    imports: Math.log1p(graph.dependenciesOf(paths[file]).length),
    churn: Math.log1p(changes.length),
    recentChurn: Math.log1p(recent.reduce((a, b) => a + b, 0)),
    age: Math.log1p(changes[0] ?? history.commits.length),
  };
}
