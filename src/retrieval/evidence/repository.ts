import type { DependencyGraph } from "../../knowledge/graph.ts";
import type { History } from "../../knowledge/history.ts";
import type { IndexedFile, KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { PathFinder } from "../../knowledge/paths.ts";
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
}

export async function loadRepository(knowledge: KnowledgeBase): Promise<Repository> {
  const files = await knowledge.files();
  const paths = files.map(({ path }) => path);
  return {
    knowledge,
    files,
    paths,
    kinds: paths.map(kindOf),
    positions: new Map(paths.map((path, position) => [path, position])),
    finder: new PathFinder(paths),
    graph: await knowledge.graph(),
    history: await knowledge.history(),
  };
}
