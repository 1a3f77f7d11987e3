// Gives commands caches that they can write, and that the user's own builds never see.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Cache, cachesOf } from "./cache-table.ts";
import { destinationOf, entriesIn, isWithin, realOf } from "./paths.ts";
import { homesOf } from "./places.ts";
import { LASTING, made } from "./scratch.ts";
import { seedCache } from "./seed.ts";
import type { Environment, Overlay, Site } from "./types.ts";

export interface CacheRequest {
  readonly site: Site;
  readonly env: Environment;
  /** Set where overlays can be had: a new folder for their work files. */
  readonly work?: string;
  /** The user's own caches within these are used as they are. */
  readonly writable: readonly string[];
  readonly keys: readonly string[];
}

export interface Caches {
  readonly overlays: readonly { readonly path: string; readonly overlay: Overlay }[];
  readonly read: readonly string[];
  readonly write: readonly string[];
  readonly variables: Environment;
  /** Those of the user's in whose place a tool finds one of ours. */
  readonly replaced: readonly string[];
}

export function provideCaches({ site, env, work, writable, keys }: CacheRequest): Caches {
  const overlays: Caches["overlays"][number][] = [];
  const [read, write, replaced]: string[][] = [[], [], []];
  const variables: Record<string, string> = {};
  for (const cache of cachesOf(env)) {
    const { name, folder, pointAt, seed, isPrecious, holdsSettings } = cache;
    const real = realOf(folder);
    if (!real && !pointAt) continue;
    if (writable.some((granted) => isWithin(granted, real ?? destinationOf(folder)))) continue;
    const isUsed = isUsedAt(site, cache);
    if (real && work && isUsed) {
      const lower = [...ofParent(site, cache, "layers"), real];
      const [upper, own] = [made(ownFolder(site.scratch, cache, "layers")), made(join(work, name))];
      overlays.push({ path: folder, overlay: { lower, upper, work: own } });
      // pnpm would start another store, as it cannot link from this one to the workspace.
      if (name === "pnpm-store") variables.npm_config_store_dir = folder;
      continue;
    }
    if (real) read.push(folder);
    if ((real && isPrecious) || (!isUsed && holdsSettings)) continue;
    if (real) replaced.push(real);
    if (!pointAt) continue;
    const [own, inherited] = [ownFolder(site.scratch, cache, "caches"), ofParent(site, cache, "caches")];
    const source = inherited[0] ?? real;
    if (seed && isUsed && source && !existsSync(own)) seedCache(source, own, seed, (path) => keys.includes(path));
    read.push(...inherited);
    write.push(made(own));
    Object.assign(variables, pointAt(own));
  }
  return { overlays, read, write, variables, replaced };
}

/**
 * A folder for XDG_CACHE_HOME, in which a tool that we do not know can start a cache. It links to those of the user's
 * for which `isShown` holds. Only a new one is filled.
 */
export function provideCacheHome(own: string, env: Environment, isShown: (real: string) => boolean): string {
  if (existsSync(own)) return own;
  const { cache } = homesOf(env);
  made(own);
  for (const path of entriesIn(cache).map(({ name }) => join(cache, name))) {
    const real = realOf(path);
    if (real && isShown(real)) Deno.symlinkSync(path, join(own, basename(path)));
  }
  return own;
}

const usedCaches = new WeakMap<Site, Map<string, boolean>>();

/** By the project's files, which may be many, or by a command of the user's that names the tool. */
function isUsedAt(site: Site, { name, marks }: Cache): boolean {
  const known = usedCaches.get(site) ?? usedCaches.set(site, new Map()).get(site)!;
  if (marks && !known.has(name)) {
    const tool = new RegExp(`\\b${name.split("-")[0]}x? `);
    known.set(name, site.commands.some((command) => tool.test(command)) || site.paths.some((path) => marks.test(path)));
  }
  return known.get(name) ?? false;
}

function ownFolder(scratch: string, { name, lasts }: Cache, kind: "layers" | "caches"): string {
  return join(scratch, lasts ? LASTING : "", kind, name);
}

function ofParent({ parentScratch }: Site, cache: Cache, kind: "layers" | "caches"): string[] {
  return parentScratch ? [ownFolder(parentScratch, cache, kind)].filter((folder) => existsSync(folder)) : [];
}
