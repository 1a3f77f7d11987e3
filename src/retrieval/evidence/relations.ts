// How the candidates stand to each other, so that a likely file can lend weight to its neighbours.
import { posix } from "node:path";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Repository } from "./repository.ts";
import type { Relation } from "./types.ts";

/** For each file, the relations by which it gains from the others. */
export function relate(sources: readonly SourceFile[], { graph, history }: Repository): Relation[][] {
  const facts = sources.map(({ path, definitions }) => ({
    path,
    folder: posix.dirname(path),
    name: subjectName(path),
    imports: new Set(graph.dependenciesOf(path)),
    importers: graph.dependentsOf(path).length,
    changes: history.changesOf(path).length,
    cochanges: history.cochanges(path),
    defined: new Set(definitions.filter(({ kind }) => kind !== "window").map(({ name }) => name)),
  }));
  return facts.map((file) =>
    facts.flatMap((from, other) => {
      if (from === file) return [];
      const together = from.cochanges.get(file.path) ?? 0;
      const shared = from.defined.intersection(file.defined).size;
      const strengths = {
        importedByLikely: from.imports.has(file.path) ? 1 / Math.sqrt(Math.log2(2 + file.importers)) : 0,
        importsLikely: file.imports.has(from.path) ? 1 / Math.sqrt(Math.log2(2 + from.importers)) : 0,
        changesWithLikely: together / (from.changes + 2),
        besideLikely: Number(from.folder === file.folder),
        pairedWithLikely: Number(from.name === file.name),
        mirrorsLikely: shared / (from.defined.size + 3),
      };
      return Object.entries(strengths).flatMap(([signal, strength]) =>
        strength > 0 ? [{ other, signal, strength }] : []
      );
    })
  );
}
