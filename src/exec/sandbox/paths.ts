// Looks at paths, most of which do not exist.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Link, Rule } from "./types.ts";

const MAX_LINKS = 40;

export function isWithin(folder: string, path: string): boolean {
  return path === folder || isUnder(folder, path);
}

export function isUnder(folder: string, path: string): boolean {
  return path.length > folder.length && path.startsWith(folder) && (folder === "/" || path[folder.length] === "/");
}

/** Those below `top` and above `path`, from the top down. */
export function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return isUnder(top, parent) ? [...foldersBetween(top, parent), parent] : [];
}

/** The rule that decides. `rules` are in a layout's order. */
export function ruleAt(rules: readonly Rule[], path: string): Rule | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path));
}

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** Of a link itself. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return orElse(() => Deno.lstatSync(path), undefined);
}

export function entriesIn(folder: string): Deno.DirEntry[] {
  return orElse(() => Array.from(Deno.readDirSync(folder)), []);
}

/** Empty for what cannot be read, and for a pipe, which would block. */
export function textOf(file: string): string {
  return orElse(() => existsSync(file) && Deno.statSync(file).isFile ? Deno.readTextFileSync(file) : "", "");
}

/** Undefined if nothing is there. */
export function realOf(path: string): string | undefined {
  return existsSync(path) ? orElse(() => Deno.realPathSync(path), undefined) : undefined;
}

/** Where a path leads, or would once it is made. */
export function destinationOf(path: string, linksLeft: number = MAX_LINKS): string {
  const real = realOf(path);
  if (real || dirname(path) === path) return real ?? path;
  const here = join(destinationOf(dirname(path), linksLeft), basename(path));
  const target = linksLeft > 0 && infoOf(here)?.isSymlink && Deno.readLinkSync(here);
  return target ? destinationOf(resolve(dirname(here), target), linksLeft - 1) : here;
}

/** The links that are followed on the way to a path that exists. */
export function linksTo(path: string, linksLeft: number = MAX_LINKS): Link[] {
  if (linksLeft === 0 || (realOf(path) ?? path) === path) return [];
  const here = join(realOf(dirname(path))!, basename(path));
  const before = linksTo(dirname(path), linksLeft);
  if (!infoOf(here)?.isSymlink) return before;
  const target = Deno.readLinkSync(here);
  return [...before, { path: here, target }, ...linksTo(resolve(dirname(here), target), linksLeft - 1)];
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
