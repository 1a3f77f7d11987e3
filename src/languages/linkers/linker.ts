// What a language's import resolution provides, and what it may ask of the repository.
import { join, posix } from "node:path";
import { readTextSync } from "../../core/decode.ts";
import { memoize } from "../../core/maps.ts";
import type { Dependency, Linkage, Resolution } from "../types.ts";

export interface Linker {
  resolve(path: string, dependency: Dependency): Resolution;
  /** The files that one uses without importing them. */
  implicit?(path: string): Iterable<string>;
}

/** `paths` are the sorted files of the languages that share the linker. */
export type CreateLinker = (project: Project, paths: readonly string[]) => Linker | Promise<Linker>;

export class Project {
  #byName: Map<string, string[]> | undefined;

  constructor(readonly root: string, private readonly files: ReadonlyMap<string, string>) {}

  readonly has = (path: string): boolean => this.files.has(path);

  readonly linkage: (path: string) => Linkage = memoize((path) => JSON.parse(this.files.get(path) || "{}"));

  /** The sorted paths whose last part is `name`. */
  named(name: string): readonly string[] {
    this.#byName ??= Map.groupBy(this.files.keys(), (path) => path.slice(path.lastIndexOf("/") + 1));
    return this.#byName.get(name) ?? [];
  }

  /** The files that are `tail` or end in `/tail`. */
  endingWith(tail: string): string[] {
    return this.named(tail.slice(tail.lastIndexOf("/") + 1)).filter((path) =>
      path === tail || path.endsWith(`/${tail}`)
    );
  }

  /** A configuration file, parsed. One that is unreadable or malformed counts as absent: imports then show as unresolved. */
  config<T>(path: string, parse: (text: string) => T): T | undefined {
    try {
      return this.has(path) ? parse(readTextSync(join(this.root, path))) : undefined;
    } catch {
      return undefined;
    }
  }
}

/** "" for the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Joins and normalises. A path that leaves the repository keeps its leading `..`, and so matches no file. */
export function within(folder: string, path: string): string {
  if (!/(^|\/)\.{0,2}(\/|$)/.test(path)) return folder ? `${folder}/${path}` : path;
  const normal = posix.normalize(`./${folder}/${path}/`);
  return normal === "./" ? "" : normal.slice(0, -1);
}

/** A folder and those above it, ending with the root. */
export function foldersUp(folder: string): string[] {
  const folders = [folder];
  while (folder) folders.push(folder = folderOf(folder));
  return folders;
}

/** The candidate that shares most folders with `path`; among equals the shortest, then the first. */
export function nearest(path: string, candidates: readonly string[]): string | undefined {
  if (candidates.length < 2) return candidates[0];
  for (const folder of foldersUp(folderOf(path))) {
    const inside = candidates.filter((candidate) => !folder || candidate.startsWith(`${folder}/`));
    if (inside.length > 0) return inside.reduce((best, next) => next.length < best.length ? next : best);
  }
}

/** The members that a file takes from the name `owner`. */
export function membersOf({ members }: Linkage, owner: string | undefined): readonly string[] {
  return members && owner !== undefined && Object.hasOwn(members, owner) ? members[owner] : [];
}
