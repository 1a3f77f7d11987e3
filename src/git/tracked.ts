// What git holds of a file that the work tree does not show.
import { git } from "./run.ts";

export interface TrackedFile {
  readonly path: string;
  /** By a sparse checkout, or by `--skip-worktree`. */
  readonly isSkipped: boolean;
}

export async function listTracked(repo: string): Promise<TrackedFile[]> {
  const entries = (await git(repo, ["ls-files", "-z", "-t", "--cached"])).split("\0").filter(Boolean);
  return entries.map((entry) => ({ path: entry.slice(2), isSkipped: entry.startsWith("S") }));
}

const MAX_REVISIONS = 200;

/** The stashes, each with the commit that holds its untracked files. */
export async function listStashes(repo: string): Promise<string[]> {
  const names = (await git(repo, ["stash", "list", "--format=%gd", `--max-count=${MAX_REVISIONS}`])).split("\n");
  return names.filter(Boolean).flatMap((name) => [name, `${name}^3`]);
}

/** The most recently used first. */
export async function listBranches(repo: string): Promise<string[]> {
  const args = ["for-each-ref", "--sort=-committerdate", `--count=${MAX_REVISIONS}`, "--format=%(refname)"];
  return (await git(repo, [...args, "refs/heads"])).split("\n").filter(Boolean);
}

/** The first of these revisions that holds `content` at `path`. */
export async function firstHolding(
  repo: string,
  revisions: readonly string[],
  path: string,
  content: Uint8Array,
): Promise<string | undefined> {
  if (revisions.length === 0 || path.includes("\n")) return undefined;
  const blob = (await git(repo, ["hash-object", "--stdin", `--path=${path}`], { input: content })).trim();
  const input = revisions.map((revision) => `${revision}:${path}\n`).join("");
  const blobs = (await git(repo, ["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  return revisions[blobs.indexOf(blob)];
}
