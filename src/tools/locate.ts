// From a path as a model writes it to a place in its copy.
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { ifExists } from "../core/files.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { normalizePath } from "../edits/guard/path-safety.ts";
import { abridge, listOf, Refusal } from "../edits/refusal.ts";
import { ancestorsOf } from "../workspace/file-step.ts";
import { isDependencyFolder, lstatOrUndefined } from "../workspace/inventory.ts";
import { isInside } from "../workspace/relocate.ts";
import type { Site } from "./tool.ts";

/** Models are trained on absolute paths. One into the copy or the checkout, or under a made-up top, becomes relative. */
export function relativeName(written: string, { root, run, paths }: Site): string {
  const name = written.trim();
  if (!isAbsolute(name)) return name;
  const top = [root, run.repo].find((folder) => isInside(folder, name));
  if (top) return relative(top, name).replaceAll(sep, "/") || ".";
  const [meant] = paths.filter((path) => name.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
  return meant && !lstatOrUndefined(name) ? meant : name;
}

/** The file or folder that a name means, if the model may read it. */
export async function readablePlace(written: string, site: Site): Promise<{ path: string; info: Deno.FileInfo }> {
  const name = normalizePath(relativeName(written, site)).replace(/(?<=.)\/$/, "");
  checkInside(name, site);
  const real = await ifExists(Deno.realPath(join(site.root, name))).catch(() => undefined);
  if (real === undefined) return await readablePlace(onlyFileLike(name, site.paths), site);
  const path = relative(await Deno.realPath(site.root), real).replaceAll(sep, "/") || ".";
  if (isOutside(path)) throw new Refusal(`${name} leads outside the repository through a link.`);
  checkInside(path, site);
  const info = await Deno.stat(real);
  const isDependency = [path, ...ancestorsOf(path)].some((folder) => isDependencyFolder(join(site.root, folder)));
  if (!info.isDirectory && !(info.isFile && (isDependency || site.paths.includes(path)))) {
    throw new Refusal(`${path} is not one of the repository's files: git ignores it, or it is in a submodule.`);
  }
  return { path, info };
}

function isOutside(path: string): boolean {
  return /^(\/|~\/|[a-z]:|\.\.(\/|$))/i.test(path);
}

function checkInside(path: string, site: Site): void {
  if (isOutside(path)) {
    throw new Refusal(`${abridge(path)} is outside the repository. Give a path relative to its top folder.`);
  }
  const isOurs = path.toLowerCase().split("/").some((name) => name === ".git" || name === STATE_FOLDER);
  if (isOurs || site.isWithheld(path)) throw new Refusal(`${abridge(path)} is withheld from you. Go on without it.`);
}

function onlyFileLike(name: string, paths: readonly string[]): string {
  const others = paths.filter((path) => path !== name);
  const relatives = others.filter((path) => path.endsWith(`/${name}`) || name.endsWith(`/${path}`));
  if (relatives.length === 1 && !paths.includes(name)) return relatives[0];
  const stem = (path: string): string => posix.parse(path).name.toLowerCase();
  const similar = relatives.length > 0 ? relatives : others.filter((path) => stem(path) === stem(name));
  const advice = similar.length > 0 ? `Did you mean ${listOf(similar)}?` : "Find it with Search or Glob.";
  throw new Refusal(`${abridge(name)} does not exist. ${advice}`);
}
