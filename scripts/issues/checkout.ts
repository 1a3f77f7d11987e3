// One work tree per project. Bytecode and cra's index outlive each task; nothing else does.
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists, ifExists, removeIfExists } from "../../src/core/files.ts";
import { STATE_FOLDER } from "../../src/core/locations.ts";
import { headCommit } from "../../src/git/repository.ts";
import { git, tryGit } from "../../src/git/run.ts";
import type { FileChange } from "./change.ts";
import type { Issue } from "./issues.ts";

const KEPT: readonly string[] = ["__pycache__", STATE_FOLDER];

export async function checkOut({ id, repo, clone, base }: Issue, work: string): Promise<string> {
  const folder = join(work, "checkouts", repo.replace("/", "__"));
  if (!await exists(join(folder, ".git/objects/info/alternates"))) await borrow(clone, folder);
  await dropBytecode(folder, await changedPaths(folder));
  // A clone that lacks some large blobs makes git fail after it has written everything else.
  const { stderr } = await tryGit(folder, ["checkout", "--quiet", "--force", "--detach", base]);
  if (await headCommit(folder) !== base) throw new UsageError(`Could not check out ${id}: ${stderr}`);
  await git(folder, ["clean", "-ffdxq", ...KEPT.map((name) => `--exclude=${name}`)]);
  return await Deno.realPath(folder);
}

export async function writeFiles(folder: string, files: readonly FileChange[]): Promise<void> {
  for (const { path, after } of files) {
    await Deno.mkdir(dirname(join(folder, path)), { recursive: true });
    await (after === undefined ? removeIfExists(join(folder, path)) : Deno.writeTextFile(join(folder, path), after));
  }
  await dropBytecode(folder, files.map(({ path }) => path));
}

/** Changed, deleted and new, whether staged or not. */
export async function changedPaths(folder: string): Promise<string[]> {
  const status = await git(folder, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  return status.split("\0").filter(Boolean).map((line) => line.slice(3));
}

/** Python would take the bytecode of a file for current if an edit keeps its size and second. */
export async function dropBytecode(folder: string, paths: readonly string[]): Promise<void> {
  for (const path of paths.filter((path) => path.endsWith(".py"))) {
    const cache = join(folder, dirname(path), "__pycache__");
    for (const { name } of await ifExists(Array.fromAsync(Deno.readDir(cache))) ?? []) {
      if (name.startsWith(`${basename(path, ".py")}.`)) await Deno.remove(join(cache, name));
    }
  }
}

/** Shares the clone's objects but has no branch, tag or reflog, so that no name leads to a later commit. */
async function borrow(clone: string, folder: string): Promise<void> {
  const objects = resolve(clone, (await git(clone, ["rev-parse", "--git-path", "objects"])).trim());
  await Deno.mkdir(join(folder, ".git/info"), { recursive: true });
  await git(folder, ["init", "--quiet"]);
  await git(folder, ["config", "core.logAllRefUpdates", "false"]);
  await Deno.writeTextFile(join(folder, ".git/info/exclude"), KEPT.map((name) => `${name}/\n`).join(""));
  await Deno.writeTextFile(join(folder, ".git/objects/info/alternates"), `${objects}\n`);
}
