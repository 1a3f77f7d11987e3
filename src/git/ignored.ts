import { STATE_FOLDER } from "../core/locations.ts";
import { git } from "./run.ts";

/** The topmost ignored paths. A folder has a final slash, and nothing in it is listed. */
export async function listIgnored(repo: string, signal?: AbortSignal): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = (await git(repo, args, { signal })).split("\0").sort();
  const topmost: string[] = [];
  for (const path of paths) {
    const last = topmost.at(-1);
    if (path === "" || path.startsWith(`${STATE_FOLDER}/`) || (last?.endsWith("/") && path.startsWith(last))) continue;
    topmost.push(path);
  }
  return topmost;
}
