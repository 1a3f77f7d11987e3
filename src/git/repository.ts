import { StateError, UsageError } from "../core/errors.ts";
import { ifExists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { git, type GitOptions, tryGit } from "./run.ts";

/** Git waits for ever on a `.gitignore` that is a named pipe. */
const LISTING_TIMEOUT_MS = 60_000;

/** By run, the listing that git is working on. A run's gate and its indexer ask within moments, and share the walk. */
const listings = new WeakMap<AbortSignal, { readonly repo: string; readonly paths: Promise<readonly string[]> }>();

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
export function headCommit(repo: string): Promise<string | undefined> {
  return objectAt(repo, "HEAD^{commit}");
}

/** The hash of the object that git knows by `name`, if there is one. */
export async function objectAt(repo: string, name: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(repo, ["rev-parse", "--verify", "--quiet", name]);
  return code === 0 ? new TextDecoder().decode(stdout).trim() : undefined;
}

/**
 * Git's own list of tracked and untracked, unignored paths, sorted. It may name deleted files, links, submodules and
 * nested repositories (those with a final slash).
 */
export function listFiles(repo: string, signal?: AbortSignal): Promise<readonly string[]> {
  const underWay = signal && listings.get(signal);
  if (underWay?.repo === repo) return underWay.paths;
  const paths = listPaths(repo, ["--cached", "--others"], { signal })
    .then((paths) => paths.sort()).finally(() => signal && listings.delete(signal));
  if (signal) listings.set(signal, { repo, paths });
  return paths;
}

/**
 * The ignored paths, sorted; a folder has a final slash. Nothing is listed in a folder that a rule names. One that only
 * holds ignored paths is listed before them.
 */
export async function listIgnored(repo: string, signal?: AbortSignal): Promise<string[]> {
  return (await listPaths(repo, ["--others", "--ignored", "--directory"], { signal })).sort();
}

/** Every file in `tree`, the checkout or a copy of it, that is not ignored. It never reads the copy's own `.git`. */
export async function listUnignored(repo: string, tree: string, signal?: AbortSignal): Promise<string[]> {
  // Beside an index that does not exist, every file is untracked.
  const env = { GIT_WORK_TREE: tree, GIT_INDEX_FILE: `${tree}/${crypto.randomUUID()}` };
  const patience = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  const either = AbortSignal.any([patience, ...signal ? [signal] : []]);
  return await listPaths(repo, ["--others"], { env, signal: either, isForeign: true }).catch((cause) => {
    if (!patience.aborted) throw cause;
    throw new StateError(`git did not finish listing ${tree}.`, { cause, hint: "Run the command again." });
  });
}

async function listPaths(repo: string, flags: readonly string[], options: GitOptions): Promise<string[]> {
  const paths = new Set((await git(repo, ["ls-files", "-z", "--exclude-standard", ...flags], options)).split("\0"));
  return [...paths].filter((path) => path !== "" && !path.startsWith(`${STATE_FOLDER}/`));
}

/** Whether git's index has an entry at one of these very paths, in any letter case, since some disks ignore that. */
export async function tracksAny(repo: string, paths: readonly string[]): Promise<boolean> {
  const patterns = paths.map((path) => `:(icase,literal)${path}`);
  const entries = (await git(repo, ["ls-files", "-z", "--cached", "--", ...patterns])).toLowerCase().split("\0");
  return paths.some((path) => entries.includes(path.toLowerCase()));
}
