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
