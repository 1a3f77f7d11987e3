import { join } from "node:path";
import { atomicWrite, exists } from "./files.ts";

export const STATE_FOLDER: string = ".clean_room";

export function stateDir(repo: string): string {
  return join(repo, STATE_FOLDER);
}

/** Makes the repository's state folder, which ignores itself so that `git status` stays clean. */
export async function ensureStateDir(repo: string): Promise<string> {
  const ignoreFile = join(stateDir(repo), ".gitignore");
  if (!await exists(ignoreFile)) await atomicWrite(ignoreFile, "*\n");
  return stateDir(repo);
}

/** The user's cache: everything in it can be made or downloaded again. */
export function cacheDir(): string {
  const env = (name: string): string | undefined => Deno.env.get(name) || undefined;
  const home = env("HOME") ?? env("USERPROFILE") ?? env("TMPDIR") ?? "/tmp";
  const systemCache = Deno.build.os === "windows"
    ? env("LOCALAPPDATA") ?? join(home, "AppData", "Local")
    : Deno.build.os === "darwin"
    ? join(home, "Library", "Caches")
    : join(home, ".cache");
  return env("CRA_CACHE_DIR") ?? join(env("XDG_CACHE_HOME") ?? systemCache, "cra");
}
