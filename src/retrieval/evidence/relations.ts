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
  return facts.map((file) => {
    const relations: Relation[] = [];
    facts.forEach((from, other) => {
      if (from === file) return;
      const add = (signal: string, strength: number): number => relations.push({ other, signal, strength });
      if (from.imports.has(file.path)) add("importedByLikely", file.exclusiveness);
      if (file.imports.has(from.path)) add("importsLikely", from.exclusiveness);
      if (from.cochanges.has(file.path)) add("changesWithLikely", from.cochanges.get(file.path)! / (from.changes + 2));
    });
    return relations;
  });
}
