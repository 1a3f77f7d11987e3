// What makes a file likely to change, whatever the task.
import { memoize } from "../../core/maps.ts";
import { languageOf } from "../../languages/registry.ts";
import { isBarrel } from "./file-kinds.ts";
import type { Repository } from "./repository.ts";
import type { Signals } from "./types.ts";

/** A commit this far back counts half as much. */
const HALF_LIFE = { latest: 30, recent: 300, fixes: 1_500 } as const;

export function priorSignals(repository: Repository): (file: number) => Signals {
  const { files, paths, kinds, positions, graph, history, sourcesChangedBy, isSource } = repository;
  const changesTests = memoize((age: number) =>
    history.commits[age].paths.some((path) => kinds[positions.get(path) ?? -1] === "test")
  );
  const sources = paths.filter((_, file) => isSource(file));
  const ofLanguage = Map.groupBy(sources, (path) => languageOf(path));
  return (file) => {
    const changes = history.changesOf(paths[file]);
    const churn = (ages: readonly number[], halfLife: number): number =>
      Math.log1p(
        ages.reduce((sum, age) => sum + 0.5 ** (age / halfLife) / Math.max(1, sourcesChangedBy(age).length), 0),
      );
    const tested = changes.filter(changesTests);
    return {
      test: Number(kinds[file] === "test"),
      document: Number(kinds[file] === "document"),
      peripheral: Number(kinds[file] === "peripheral"),
      barrel: Number(isBarrel(paths[file])),
      imports: Math.log1p(graph.dependenciesOf(paths[file]).length),
      dependents: Math.log1p(graph.dependentsOf(paths[file]).length),
      size: Math.log(files[file].tokens + 50),
      definitions: Math.log1p(files[file].definitions),
      languageShare: (ofLanguage.get(languageOf(paths[file]))?.length ?? 0) / (sources.length || 1),
      depth: Math.log(paths[file].split("/").length),
      churn: Math.log1p(changes.length),
      recentChurn: churn(changes, HALF_LIFE.recent),
      latestChurn: churn(changes, HALF_LIFE.latest),
      testedChurn: churn(tested, HALF_LIFE.fixes),
      testedShare: (tested.length + 1) / (changes.length + 3),
      age: Math.log1p(changes[0] ?? history.commits.length),
      seniority: Math.log1p(changes.at(-1) ?? history.commits.length),
    };
  };
}
