import { STATE_FOLDER } from "../core/locations.ts";
import { git } from "./run.ts";

/**
 * The ignored paths, sorted; a folder has a final slash. Nothing is listed in a folder that a rule names. One that only
 * holds ignored paths is listed before them.
 */
export async function listIgnored(repo: string, signal?: AbortSignal): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = (await git(repo, args, { signal })).split("\0");
  return paths.filter((path) => path !== "" && !path.startsWith(`${STATE_FOLDER}/`)).sort();
}

/** Every file in `tree`, the checkout or a copy of it, that is not ignored. It never reads the copy's own `.git`. */
export async function listUnignored(repo: string, tree: string, signal?: AbortSignal): Promise<string[]> {
  // Beside an index that does not exist, every file is untracked.
  const env = { GIT_WORK_TREE: tree, GIT_INDEX_FILE: `${tree}/${crypto.randomUUID()}` };
  const paths = (await git(repo, ["ls-files", "-z", "--others", "--exclude-standard"], { env, signal })).split("\0");
  return paths.filter((path) => path !== "" && !path.startsWith(`${STATE_FOLDER}/`));
}
