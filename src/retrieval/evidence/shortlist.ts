// Which files are worth scoring. No fitted weight takes part, so a fit sees the same candidates as any later run.
import { bestOf } from "../../knowledge/bm25.ts";
import type { FileKind } from "./file-kinds.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

const PLACES: Readonly<Record<FileKind, number>> = { source: 40, peripheral: 4, test: 5, document: 3 };
const BEST_OF_EACH_SIGNAL = 2;
const SEEDS = 4;
const NEIGHBOURS = 10;

export function shortlist(
  sheet: SignalSheet,
  repository: Repository,
  pinned: readonly number[],
  tests: readonly number[],
): number[] {
  const { kinds, paths, isSource } = repository;
  const columns = [...sheet.columns.values()];
  const total = new Float64Array(paths.length);
  columns.forEach((column) => {
    for (let file = 0; file < total.length; file++) total[file] += column[file];
  });
  const chosen = new Set([
    ...pinned,
    ...tests,
    ...Object.entries(PLACES).flatMap(([kind, places]) => bestOf(total, places, (file) => kinds[file] === kind)),
    ...columns.flatMap((column) => bestOf(column, BEST_OF_EACH_SIGNAL, isSource)),
    ...bestOf(sheet.column("pathNamed"), PLACES.test),
  ]);
  const seeds = [...pinned, ...bestOf(total, SEEDS, isSource), ...bestOf(total, 1, (file) => kinds[file] === "test")];
  const closeness = neighbourhood(seeds, repository).map((near, file) => near * (1 + total[file]));
  return [...chosen, ...bestOf(closeness, NEIGHBOURS, (file) => isSource(file) && !chosen.has(file))];
}

function neighbourhood(seeds: readonly number[], { paths, positions, graph, history }: Repository): Float64Array {
  const closeness = new Float64Array(paths.length);
  const credit = (path: string, amount: number): void => {
    const file = positions.get(path);
    if (file !== undefined) closeness[file] += amount;
  };
  for (const seed of seeds) {
    const path = paths[seed];
    for (const linked of [graph.dependenciesOf(path), graph.dependentsOf(path)]) {
      for (const other of linked) credit(other, 1 / (linked.length + 2));
    }
    for (const [other, together] of history.cochanges(path)) {
      credit(other, together / (history.changesOf(path).length + 2));
    }
  }
  return closeness;
}
