import { createHash } from "node:crypto";
import { join } from "node:path";
import { ifExists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { headCommit } from "./repository.ts";
import { git } from "./run.ts";

/** A digest of the commit and of the content of every file that is not ignored. Only changed files are read. */
export async function treeState(repo: string, signal?: AbortSignal): Promise<string> {
  const list = (...flags: string[]): Promise<string> => git(repo, ["ls-files", "-z", ...flags], { signal });
  const [head, staged, changed] = await Promise.all([
    headCommit(repo),
    list("--stage"),
    list("--modified", "--others", "--exclude-standard"),
  ]);
  const digest = createHash("sha256").update(`${head}\0${staged}`);
  for (const path of changed.split("\0").filter((path) => path && !path.startsWith(`${STATE_FOLDER}/`))) {
    const file = join(repo, path);
    const info = await ifExists(Deno.lstat(file));
    digest.update(`\0${path}\0${info?.mode}\0${info?.size}\0`);
    if (info?.isSymlink) digest.update(await Deno.readLink(file));
    else if (info?.isFile) digest.update(await Deno.readFile(file).catch(() => "unreadable"));
  }
  return digest.digest("hex");
}
