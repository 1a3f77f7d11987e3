// Decides what a copy of the checkout holds.
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { readTextSync } from "../core/decode.ts";
import { UsageError } from "../core/errors.ts";
import { exists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import { listFiles, listIgnored } from "../git/repository.ts";
import { isInside } from "./relocate.ts";

export interface Inventory {
  /** The repository's own files and links. */
  readonly paths: string[];
  /** Those that git tracks and the work tree lacks. */
  readonly absentPaths: string[];
  readonly submodules: string[];
  /** Files of submodules, and ignored files outside ignored folders: generated modules, built extensions. */
  readonly extraFiles: string[];
  /** Ignored paths that are copied whole. */
  readonly dependencies: string[];
  readonly leftOut: string[];
}

/** The part of it that git does not ignore. */
type Sources = Pick<Inventory, "paths" | "absentPaths" | "submodules" | "extraFiles">;

/** What build tools call their output. */
export const BUILD_CACHE: RegExp =
  /^(__pycache__|target|build|obj|_build|\.(build|gradle|cache|vite|tox|nox|mypy_cache|ruff_cache))$/;
const DEPENDENCY_FOLDER = /^(node_modules|\.venv|venv|vendor|\.yarn|\.bundle|__pypackages__|.+\.egg-info)$/;
/** For all ignored files together, dependencies aside. */
const MAX_IGNORED_FILE_BYTES = 300_000_000;
const MAX_SMALL_FILE_BYTES = 20_000_000;

export async function takeInventory(
  repo: string,
  copyIgnored: readonly string[],
  signal: AbortSignal,
): Promise<Inventory> {
  const [sources, ignored] = await Promise.all([listSources(repo, signal), listIgnored(repo, signal)]);
  // A Python environment needs its paths rewritten, even where nobody has told git to ignore it.
  const dependencies = sources.paths.filter((path) => path.endsWith("/pyvenv.cfg")).map(dirname)
    .filter((folder) => lstatOrUndefined(join(repo, folder, "bin/python")));
  const paths = sources.paths.filter((path) => !dependencies.some((folder) => isInside(folder, path)));
  const inventory: Inventory = { ...sources, paths, dependencies, leftOut: [] };
  for (const given of copyIgnored) inventory.dependencies.push(await namedPath(repo, given));
  let room = MAX_IGNORED_FILE_BYTES;
  for (const [at, entry] of ignored.entries()) {
    const path = entry.replace(/\/$/, "");
    const info = lstatOrUndefined(join(repo, path));
    if (!info || isBytecode(entry) || inventory.dependencies.some((folder) => isInside(folder, path))) continue;
    if (info.isFile) {
      const isWanted = !isSecretPath(path) && info.size <= room;
      inventory[isWanted ? "extraFiles" : "leftOut"].push(path);
      if (isWanted) room -= info.size;
    } else if (isDependencyFolder(join(repo, path))) inventory.dependencies.push(path);
    else if (!ignored[at + 1]?.startsWith(`${path}/`)) inventory.leftOut.push(path);
  }
  return inventory;
}

export function isDependencyFolder(folder: string): boolean {
  return DEPENDENCY_FOLDER.test(basename(folder)) || lstatOrUndefined(join(folder, "pyvenv.cfg")) !== undefined;
}

export async function listSources(repo: string, signal: AbortSignal): Promise<Sources> {
  const sources: Sources = { paths: [], absentPaths: [], submodules: [], extraFiles: [] };
  for (const entry of await listFiles(repo, signal)) {
    const path = entry.replace(/\/$/, "");
    const info = lstatOrUndefined(`${repo}/${path}`);
    if (!info) sources.absentPaths.push(path);
    if (!info || isBytecode(path)) continue;
    if (!info.isDirectory) sources.paths.push(path);
    else if (await exists(join(repo, path, ".git"))) {
      const inner = await listSources(join(repo, path), signal);
      sources.submodules.push(path);
      for (const file of [...inner.paths, ...inner.extraFiles]) sources.extraFiles.push(`${path}/${file}`);
    } else if ((await Array.fromAsync(Deno.readDir(join(repo, path)))).length === 0) sources.submodules.push(path);
  }
  return sources;
}

/** Compiled for the checkout, it would name the checkout's files in tracebacks. */
export function isBytecode(path: string): boolean {
  return /(^|\/)__pycache__\/|\.pyc$/.test(path);
}

async function namedPath(repo: string, given: string): Promise<string> {
  const path = relative(repo, resolve(repo, given));
  if (
    isAbsolute(path) || ["", "..", ".git", STATE_FOLDER].includes(path.split("/")[0]) || !await exists(join(repo, path))
  ) {
    throw new UsageError(`--copy-ignored ${given} names no file or folder of the project.`, {
      hint: "Give a path relative to the repository's top folder.",
    });
  }
  return path;
}

/** Undefined for whatever is gone or closed to us. */
export function lstatOrUndefined(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Undefined for a link, a folder and a file that is gone. */
export function readTextIfFile(path: string): string | undefined {
  return lstatOrUndefined(path)?.isFile ? readTextSync(path) : undefined;
}

/** Undefined for a link, and for a file that is gone, closed to us or too large to be source code. */
export function readSmallFile(file: string): Uint8Array | undefined {
  try {
    const { isFile, size } = Deno.lstatSync(file);
    return isFile && size <= MAX_SMALL_FILE_BYTES ? Deno.readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
