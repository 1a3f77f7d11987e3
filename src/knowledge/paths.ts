import { posix } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { KnowledgeBase } from "./knowledge-base.ts";

export interface PathMatch {
  /** Positions in the list of paths. */
  readonly files: readonly number[];
  /** How many final segments they share with the mention. */
  readonly depth: number;
}

/** Finds the repository files that a path written elsewhere may mean. */
export class PathFinder {
  #byName: ReadonlyMap<string, readonly number[]> | undefined;

  constructor(private readonly paths: readonly string[]) {}

  /** The files that share the longest run of final segments with `mention`. */
  find(mention: string): PathMatch {
    const { paths } = this;
    this.#byName ??= Map.groupBy(paths.keys(), (at) => paths[at].slice(paths[at].lastIndexOf("/") + 1));
    const wanted = mention.split(/[\\/]+/).reverse();
    let best: { files: number[]; depth: number } = { files: [], depth: 0 };
    for (const position of this.#byName.get(wanted[0]) ?? []) {
      const segments = paths[position].split("/").reverse();
      let depth = 1;
      while (depth < segments.length && segments[depth] === wanted[depth]) depth++;
      // A path that the mention holds whole beats one that merely ends alike.
      if (depth === segments.length) depth += 0.5;
      if (depth > best.depth) best = { files: [], depth };
      if (depth === best.depth) best.files.push(position);
    }
    return { files: best.files, depth: Math.floor(best.depth) };
  }
}

/** The indexed file that the user means: its path from the top folder, or an unambiguous end of it. */
export async function resolveIndexedPath(knowledge: KnowledgeBase, given: string): Promise<string> {
  const paths = (await knowledge.files()).map(({ path }) => path);
  if (paths.includes(given)) return given;
  const wanted = posix.normalize(given.replaceAll("\\", "/"));
  if (paths.includes(wanted)) return wanted;
  const skipped = (await knowledge.skipped()).get(wanted);
  if (skipped) {
    throw new UsageError(`${wanted} is not in the index (${skipped}).`, { hint: "`cra index` lists what it skips." });
  }
  const similar = new PathFinder(paths).find(wanted).files.map((position) => paths[position]);
  if (similar.length === 1 && similar[0].endsWith(`/${wanted}`)) return similar[0];
  throw new UsageError(`The index has no file ${given}.`, {
    hint: similar.length > 0
      ? `Did you mean ${similar.slice(0, 5).join(" or ")}?`
      : "Give its path from the top of the repository. Files that git ignores are not indexed.",
  });
}
