import { isAbsolute, relative, resolve, sep } from "node:path";
import { exists } from "../core/files.ts";

/** A path as the index spells it. Users type it from the current folder, as their shell completes it, or from the top. */
export async function repositoryPath(repo: string, typed: string): Promise<string> {
  const fromHere = relative(repo, resolve(typed));
  const inside = !isAbsolute(fromHere) && fromHere.split(sep)[0] !== "..";
  const meantFromHere = inside && (isAbsolute(typed) || await exists(typed));
  return (meantFromHere ? fromHere : typed).replaceAll(sep, "/").replace(/^\.\//, "");
}

export function repositoryPaths(repo: string, typed: readonly string[] = []): Promise<string[]> {
  return Promise.all(typed.map((path) => repositoryPath(repo, path)));
}
