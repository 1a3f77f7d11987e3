// Which paths a reply may touch at all.
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { CraError } from "../../core/errors.ts";
import { exists, ifExists } from "../../core/files.ts";
import { STATE_FOLDER } from "../../core/locations.ts";
import { isSecretPath } from "../../core/path-kinds.ts";
import { IGNORE_FILE, type PathTest, withheldPaths } from "../../secrets/withheld.ts";
import { overlaps } from "../../workspace/file-step.ts";
import { abridge, Refusal } from "../refusal.ts";
import type { EditScope } from "../types.ts";

const MAX_NAME_BYTES: number = 255;
const MAX_PATH_CHARACTERS: number = 900;
const rulesOf = new WeakMap<EditScope, Promise<PathTest>>();

export function normalizePath(name: string): string {
  return posix.normalize(name.replaceAll("\\", "/"));
}

/** The repository path that `name` really leads to, judged by its nearest existing parent. Refuses unsafe ones. */
export async function safePath(name: string, scope: EditScope): Promise<string> {
  const path = normalizePath(name);
  checkSpelling(path);
  checkProtected(path, scope);
  const root = await Deno.realPath(scope.root);
  try {
    const real = await followLinks(path, root);
    checkProtected(real, scope);
    await checkNotWithheld([path, real], scope);
    checkNotAbsent(real, scope);
    await checkOwnership(real, root, scope);
    return real;
  } catch (error) {
    if (error instanceof Refusal || error instanceof CraError) throw error;
    throw new Refusal(`${path} cannot be reached: a link is broken or a folder is unreadable. Edit another file.`);
  }
}

function checkSpelling(path: string): void {
  if (/^(\/|~\/|[a-z]:|\.\.(\/|$))/i.test(path)) {
    throw new Refusal(`${abridge(path)} is outside the repository. Give a path relative to its top folder.`);
  }
  const tooLong = path.length > MAX_PATH_CHARACTERS ||
    path.split("/").some((name) => new TextEncoder().encode(name).length > MAX_NAME_BYTES);
  if (tooLong || /[\p{Cc}\p{Cs}]|\/$|^\.$/u.test(path)) {
    throw new Refusal(`${JSON.stringify(abridge(path))} is not a file name.`);
  }
}

function checkProtected(path: string, scope: EditScope): void {
  // The spellings under which macOS or Windows would open the same folder.
  const names = path.toLowerCase().split("/").map((name) => name.replace(/\p{Cf}/gu, "").replace(/[. ]*(:.*)?$/, ""));
  const reserved = names.find((name) => [".git", "git~1", STATE_FOLDER].includes(name));
  if (reserved) throw new Refusal(`${path} is inside ${reserved}, which is never edited.`);
  if (isSecretPath(path)) throw new Refusal(`${path} may hold secrets and is never edited. Change the code instead.`);
  if (names.join("/") === IGNORE_FILE) throw new Refusal(`${path} is the user's to change, and is never edited.`);
  const submodule = scope.submodules.find((folder) => `${path}/`.toLowerCase().startsWith(`${folder.toLowerCase()}/`));
  if (submodule) throw new Refusal(`${path} is in the submodule ${submodule}, another repository. Edit this one only.`);
}

async function checkNotWithheld(paths: readonly string[], scope: EditScope): Promise<void> {
  const { gate, root } = scope;
  if (!gate && !rulesOf.has(scope)) rulesOf.set(scope, withheldPaths(root));
  if (paths.some(await rulesOf.get(scope) ?? ((path) => gate!.isWithheld(path)))) {
    throw new Refusal(`${paths[0]} is in ${IGNORE_FILE}, so it is never shown or edited. Change other files.`);
  }
}

function checkNotAbsent(path: string, { paths, absentPaths = [] }: EditScope): void {
  const taken = paths.includes(path) ? undefined : absentPaths.find((absent) => overlaps(path, absent));
  if (taken) throw new Refusal(`${taken} exists in git but is not checked out, so it cannot be edited or replaced.`);
}

async function followLinks(path: string, root: string): Promise<string> {
  let known = path;
  while (known !== "." && !await exists(join(root, known))) known = posix.dirname(known);
  const real = await Deno.realPath(join(root, known));
  const inside = relative(root, real);
  if (inside.split(sep)[0] === ".." || isAbsolute(inside)) {
    throw new Refusal(`${path} leads outside the repository through a link.`);
  }
  const info = await Deno.stat(real);
  if (known === path && !info.isFile) throw new Refusal(`${path} is not a file. Name one file.`);
  if (known !== path && !info.isDirectory) throw new Refusal(`${known} is a file, so it cannot hold ${path}.`);
  return posix.join(inside.replaceAll(sep, "/"), known === "." ? path : path.slice(known.length));
}

/** Dependencies, build output and nested repositories lie in the folder without being the repository's. */
async function checkOwnership(path: string, root: string, scope: EditScope): Promise<void> {
  if (scope.paths.includes(path)) return;
  const foreign = new Refusal(`${path} is ignored by git or in a nested repository. Edit the repository's own files.`);
  if (await exists(join(root, path))) throw foreign;
  for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
    if (scope.paths.some((known) => known.startsWith(`${folder}/`) && known !== `${folder}/`)) return;
    if ((await ifExists(Array.fromAsync(Deno.readDir(join(root, folder)))))?.length) throw foreign;
  }
}
