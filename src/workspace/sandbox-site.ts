// What a workspace's sandbox must guard, and where it keeps its own files.
import { hash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { cacheDir, stateDir } from "../core/locations.ts";
import { textOf } from "../exec/sandbox/paths.ts";
import { removeScratch, renewScratch } from "../exec/sandbox/scratch.ts";
import type { Site } from "../exec/sandbox/types.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { defaultHome, namesIn, SLOT_NAME } from "./leftovers.ts";
import { replaceFolder } from "./relocate.ts";
import type { Workspace } from "./types.ts";

const MAX_REST_MS = 14 * 24 * 3_600_000;

/** Empties the sandbox's folder. `parent` is the workspace that this one is a fork of. */
export async function openSite(
  { root, paths }: Workspace,
  repo: string,
  commands: readonly string[],
  parent?: Workspace,
): Promise<Site> {
  const isCopy = root !== repo;
  if (!isCopy) forgetOldCheckouts();
  const scratch = await Deno.realPath(renewScratch(scratchOf(root, repo)));
  const gitFolders = gitFoldersOf(repo);
  const objects = gitFolders.flatMap((folder) => objectsFrom(join(folder, "objects")));
  const home = dirname(dirname(scratch));
  const slots = isCopy ? namesIn(home).filter((name) => SLOT_NAME.test(name)).map((name) => join(home, name)) : [];
  const ofCheckout = [...isCopy ? [repo] : [], join(repo, ".git"), stateDir(repo), ...gitFolders, ...objects];
  return {
    root,
    checkout: repo,
    paths,
    guarded: [...ofCheckout, cacheDir(), defaultHome(), ...slots],
    borrowed: isCopy ? objects : [...gitFolders, ...objects],
    commands: commands.map((command) => replaceFolder(command, repo, root)),
    scratch,
    parentScratch: parent && scratchOf(parent.root, repo),
  };
}

/** A copy's lies in its slot, and goes with it. Either is held by the lock that the workspace holds. */
function scratchOf(root: string, repo: string): string {
  if (root !== repo) return join(dirname(dirname(root)), "box");
  return join(cacheDir(), "in-place", hash("sha256", repo).slice(0, 12));
}

function forgetOldCheckouts(): void {
  const home = join(cacheDir(), "in-place");
  for (const folder of namesIn(home).map((name) => join(home, name))) {
    if (Date.now() - (lstatOrUndefined(folder)?.mtime?.getTime() ?? 0) > MAX_REST_MS) removeScratch(folder);
  }
}

/** In a linked worktree or a submodule, `.git` is a file that names one folder, which may name another. */
function gitFoldersOf(repo: string): string[] {
  const own = resolve(repo, /^gitdir: (.*)/.exec(textOf(join(repo, ".git")))?.[1] ?? ".git");
  return [...new Set([own, resolve(own, textOf(join(own, "commondir")).trim())])];
}

/** With those that it borrows in turn, as far as git follows them. */
function objectsFrom(folder: string, depth: number = 5): string[] {
  const borrowed = depth > 0 ? textOf(join(folder, "info/alternates")).match(/^[^#\n].*/gm) ?? [] : [];
  return [folder, ...borrowed.flatMap((path) => objectsFrom(resolve(folder, path), depth - 1))];
}
