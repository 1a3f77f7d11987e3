import { memoize } from "../../core/maps.ts";
import type { DependencyGraph } from "../../knowledge/graph.ts";
import type { History } from "../../knowledge/history.ts";
import type { IndexedFile, KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { PathFinder } from "../../knowledge/paths.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import { type FileKind, kindOf } from "./file-kinds.ts";

/** What retrieval knows of the whole repository before it reads any file. Files are named by their position. */
export interface Repository {
  readonly knowledge: KnowledgeBase;
  readonly files: readonly IndexedFile[];
  readonly paths: readonly string[];
  readonly kinds: readonly FileKind[];
  readonly positions: ReadonlyMap<string, number>;
  readonly finder: PathFinder;
  readonly graph: DependencyGraph;
  readonly history: History;
  /** The source files by what they are named after. */
  readonly sourcesNamed: ReadonlyMap<string, readonly number[]>;
  isSource(file: number): boolean;
  /** Takes a position in `history.commits`. */
  sourcesChangedBy(commit: number): readonly number[];
}

export async function loadRepository(knowledge: KnowledgeBase): Promise<Repository> {
  const files = await knowledge.files();
  const paths = files.map(({ path }) => path);
  const kinds = paths.map(kindOf);
  const positions = new Map<string, number>();
  paths.forEach((path, position) => positions.set(path, position));
  const history = await knowledge.history();
  const isSource = (file: number): boolean => kinds[file] === "source";
  const filesAt = (paths: readonly string[]): number[] => paths.map((path) => positions.get(path) ?? -1);
  return {
    knowledge,
    files,
    paths,
    kinds,
    positions,
    finder: new PathFinder(paths),
    graph: await knowledge.graph(),
    history,
    isSource,
    sourcesNamed: Map.groupBy(paths.keys().filter(isSource), (file) => subjectName(paths[file])),
    sourcesChangedBy: memoize((commit: number) => filesAt(history.commits[commit].paths).filter(isSource)),
  };
}
