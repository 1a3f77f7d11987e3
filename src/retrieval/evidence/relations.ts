// How the candidates stand to each other, so that a likely file can lend weight to its neighbours.
import type { Repository } from "./repository.ts";
import type { Relation } from "./types.ts";

/** For each file, the relations by which it gains from the others. */
export function relate(paths: readonly string[], { graph, history }: Repository): Relation[][] {
  const facts = paths.map((path) => ({
    path,
    imports: new Set(graph.dependenciesOf(path)),
    /** Being imported means less for a file that many import. */
    exclusiveness: 1 / Math.sqrt(Math.log2(2 + graph.dependentsOf(path).length)),
    changes: history.changesOf(path).length,
    cochanges: history.cochanges(path),
  }));
  return facts.map((file) =>
    facts.flatMap((from, other) => {
      const strengths = {
        importedByLikely: from.imports.has(file.path) ? file.exclusiveness : 0,
        importsLikely: file.imports.has(from.path) ? from.exclusiveness : 0,
        changesWithLikely: (from.cochanges.get(file.path) ?? 0) / (from.changes + 2),
      };
      return Object.entries(strengths).flatMap(([signal, strength]) =>
        strength > 0 && from !== file ? [{ other, signal, strength }] : []
      );
    })
  );
}
