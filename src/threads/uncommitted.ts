// What a thread has changed in the user's files, as git sees it now.
import { join } from "node:path";
import { STATE_FOLDER } from "../core/locations.ts";
import { headCommit } from "../git/repository.ts";
import { git, tryGit } from "../git/run.ts";
import { readSmallFile } from "../workspace/inventory.ts";
import { formatPatch } from "../workspace/patch.ts";
import { fatesOf, statesOf } from "./file-states.ts";
import type { Turn } from "./types.ts";

export interface Uncommitted {
  readonly files: readonly string[];
  /** Those of them that git does not track yet. */
  readonly untracked: readonly string[];
  /** Against HEAD. */
  readonly patch: string;
}

export interface ThreadChanges extends Uncommitted {
  /** Those of the files that hold edits of the user's too. */
  readonly mixed: readonly string[];
  /** Those that made the changes. */
  readonly turns: readonly Turn[];
}

const PLAIN_DIFF = "diff --no-color --no-ext-diff --no-textconv --no-renames --src-prefix=a/ --dst-prefix=b/".split(
  " ",
);

/** Of these paths, or of the whole checkout. */
export async function uncommitted(repo: string, paths?: readonly string[]): Promise<Uncommitted> {
  if (paths?.length === 0) return { files: [], untracked: [], patch: "" };
  const among = ["--", ...paths?.map((path) => `:(literal)${path}`) ?? [`:(exclude)${STATE_FOLDER}`]];
  const base = await headCommit(repo) ??
    (await git(repo, ["hash-object", "-t", "tree", "--stdin"], { input: "" })).trim();
  const list = async (...args: string[]): Promise<string[]> =>
    (await git(repo, [...args, "-z", ...among])).split("\0").filter((path) => path && !path.endsWith("/"));
  const [changed, untracked, patch] = await Promise.all([
    list(...PLAIN_DIFF, base, "--name-only"),
    list("ls-files", "--others", "--exclude-standard"),
    git(repo, [...PLAIN_DIFF, base, ...among]),
  ]);
  const created = untracked.map((path) => ({ path, before: undefined, after: readSmallFile(join(repo, path)) }));
  return {
    files: [...new Set([...changed, ...untracked])].sort(),
    untracked,
    patch: patch + formatPatch(repo, created),
  };
}

export async function changesOf(repo: string, turns: readonly Turn[]): Promise<ThreadChanges> {
  const standing = [...fatesOf(repo, turns)].filter(([, { state }]) => state === "in place").map(([turn]) => turn);
  const found = await uncommitted(repo, [...new Set(standing.flatMap(({ ended }) => Object.keys(ended?.files ?? {})))]);
  const [mixed, makers] = [[] as string[], new Set<Turn>()];
  for (const path of found.files) {
    const { code, stdout } = await tryGit(repo, ["cat-file", "--filters", `HEAD:${path}`]);
    const ends = { path, before: code === 0 ? stdout : undefined, after: readSmallFile(join(repo, path)) };
    const [committed, now] = statesOf([ends])[path];
    // The newest first, each turn must start where the one before it ended, back to the commit.
    let [state, isWhole] = [now, true];
    for (const turn of standing) {
      const [before = null, after] = turn.ended?.files?.[path] ?? [];
      if (after === undefined) continue;
      if (after === committed || state === committed) break;
      isWhole &&= after === state;
      state = before;
      makers.add(turn);
    }
    if (!isWhole || state !== committed) mixed.push(path);
  }
  return { ...found, mixed, turns: turns.filter((turn) => makers.has(turn)) };
}
