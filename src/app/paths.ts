import { isAbsolute, relative, resolve, sep } from "node:path";
import { UsageError } from "../core/errors.ts";
import { exists, ifExists } from "../core/files.ts";

/** A path as the index spells it. Users type it from the current folder, as their shell completes it, or from the top. */
export async function repositoryPath(repo: string, typed: string): Promise<string> {
  const fromHere = relative(repo, resolve(typed));
  const inside = !isAbsolute(fromHere) && fromHere.split(sep)[0] !== "..";
  const meantFromHere = inside && (isAbsolute(typed) || await exists(typed));
  return (meantFromHere ? fromHere : typed).replaceAll(sep, "/").replace(/^\.\//, "");
}

/** The folder for the tests, from the top, where the config's is; one that is typed may be from `startedIn`. */
export async function testFolder(
  repo: string,
  given: string | undefined,
  startedIn: string,
): Promise<string | undefined> {
  if (given === undefined) return undefined;
  for (const base of [startedIn, ""]) {
    const real = await ifExists(Deno.realPath(resolve(repo, base, given)));
    const path = real === undefined ? ".." : relative(repo, real);
    if (!isAbsolute(path) && path.split(sep)[0] !== ".." && (await Deno.stat(real!)).isDirectory) {
      return path.replaceAll(sep, "/");
    }
  }
  throw new UsageError(`--test-dir ${given} names no folder of the repository.`, {
    hint: "Give the folder in which you run the tests.",
  });
}

export function repositoryPaths(repo: string, typed: readonly string[] = []): Promise<string[]> {
  return Promise.all(typed.map((path) => repositoryPath(repo, path)));
}
