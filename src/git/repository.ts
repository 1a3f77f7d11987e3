import { UsageError } from "../core/errors.ts";
import { ifExists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { git, tryGit } from "./run.ts";

/** The real path of the top folder of the repository around `folder`. */
export async function findRepository(folder: string): Promise<string> {
  if (!(await ifExists(Deno.stat(folder)))?.isDirectory) {
    throw new UsageError(`${folder} is not a folder.`, { hint: "Give --repo the folder of a git repository." });
  }
  const { code, stdout, stderr } = await tryGit(folder, ["rev-parse", "--show-toplevel"]);
  if (code === 0) return await Deno.realPath(new TextDecoder().decode(stdout).replace(/\r?\n$/, ""));
  if (stderr.includes("not a git repository")) {
    throw new UsageError(`${folder} is not in a git repository.`, {
      hint: "Run `git init` there, or pass --repo DIR.",
    });
  }
  throw new UsageError(`git cannot use ${folder}: ${stderr}`, { hint: "Check that `git status` works there." });
}

/** The commit at HEAD, or undefined before the first commit. */
export async function headCommit(repo: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(repo, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]);
  return code === 0 ? new TextDecoder().decode(stdout).trim() : undefined;
}

/**
 * Git's own list of tracked and untracked, unignored paths, sorted. It may name deleted files, links, submodules and
 * nested repositories (those with a final slash).
 */
export async function listFiles(repo: string, signal?: AbortSignal): Promise<string[]> {
  const output = await git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { signal });
  const paths = new Set(output.split("\0"));
  return [...paths].filter((path) => path !== "" && !path.startsWith(`${STATE_FOLDER}/`)).sort();
}
