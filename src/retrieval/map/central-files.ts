// Which files say most of a repository, whatever the task.
import { posix } from "node:path";
import { compareText } from "../../core/text.ts";
import type { FileKind } from "../evidence/file-kinds.ts";
import type { Repository } from "../evidence/repository.ts";

export interface WeighedFile {
  readonly path: string;
  readonly kind: FileKind;
  readonly weight: number;
}

export const KIND_WEIGHTS: Readonly<Record<FileKind, number>> = {
  source: 1,
  document: 0.04,
  test: 0.02,
  peripheral: 0.02,
};
/** A README, a manifest or a changelog at the top is worth about as much as a small source file. */
const TOP_DOCUMENT = 1.5;
const HIDDEN = 0.1;

/** Most central first. Each file takes from the next of its folder, so that no one folder fills a map. */
export function centralFiles(repository: Repository, exclude: readonly string[] = []): WeighedFile[] {
  const unwanted = new Set(exclude);
  const byWeight = (a: WeighedFile, b: WeighedFile): number => b.weight - a.weight || compareText(a.path, b.path);
  const files = repository.paths
    .map((path, file): WeighedFile => ({ path, kind: repository.kinds[file], weight: weightOf(repository, file) }))
    .filter(({ path }) => !unwanted.has(path))
    .sort(byWeight);
  return [...Map.groupBy(files, ({ path }) => posix.dirname(path)).values()]
    .flatMap((siblings) => siblings.map((file, place) => ({ ...file, weight: file.weight / Math.sqrt(place + 1) })))
    .sort(byWeight);
}

function weightOf({ files, kinds, graph, history }: Repository, file: number): number {
  const { path, definitions } = files[file];
  const churn = 1 + Math.log1p(history.changesOf(path).length) / 2;
  const visibility = /(^|\/)\./.test(path) ? HIDDEN : 1;
  if (kinds[file] === "document" && !path.includes("/")) return TOP_DOCUMENT * churn * visibility;
  // An empty `__init__.py` is imported by everything, and says nothing.
  const substance = Math.log2(1.01 + definitions);
  return KIND_WEIGHTS[kinds[file]] * Math.sqrt(1 + graph.dependentsOf(path).length) * substance * churn * visibility;
}
