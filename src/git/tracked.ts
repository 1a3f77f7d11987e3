import { git } from "./run.ts";

/** Whether git's index has an entry at one of these very paths, in any letter case, since some disks ignore that. */
export async function tracksAny(repo: string, paths: readonly string[]): Promise<boolean> {
  const listed = await git(repo, [
    "ls-files",
    "-z",
    "--cached",
    "--",
    ...paths.map((path) => `:(icase,literal)${path}`),
  ]);
  const entries = new Set(listed.toLowerCase().split("\0"));
  return paths.some((path) => entries.has(path.toLowerCase()));
}
