// One file's change in a form that can be stored, checked and reversed.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { StateError } from "../core/errors.ts";
import { atomicWrite, ifExists, isForbidden, writeFailure } from "../core/files.ts";
import { type Owner, ownerOf } from "../core/owners.ts";
import { type FileChange, isNewScript } from "./file-change.ts";

export interface FileStep {
  readonly path: string;
  /** Base64; absent where the file is. */
  readonly before?: string;
  readonly after?: string;
  /** For when the file has to be created. */
  readonly mode?: number;
  readonly owner?: Owner;
}

const SCRIPT_MODE = 0o755;

/** Call it while `root` still holds the files as they were. */
export async function stepsFor(root: string, changes: readonly FileChange[]): Promise<FileStep[]> {
  const steps: FileStep[] = [];
  for (const change of changes) {
    const { path, before, after, renamedFrom } = change;
    const known = await ifExists(Deno.lstat(join(root, renamedFrom ?? path)));
    const mode = isNewScript(change) ? SCRIPT_MODE : known?.mode ?? undefined;
    steps.push({ path, before: before && encode(before), after: after && encode(after), mode, owner: ownerOf(known) });
  }
  return steps;
}

/** Throws unless `root` holds the very bytes that the changes were made for. */
export async function stepsIfUnchanged(root: string, changes: readonly FileChange[]): Promise<FileStep[]> {
  const steps = await stepsFor(root, changes);
  const conflicts = await findConflicts(root, steps);
  if (conflicts.length === 0) return steps;
  throw new StateError(`${conflicts.join(", ")} changed after the edit was made.`, { hint: "Run the command again." });
}

/** The paths that do not hold what the steps start from. */
export async function findConflicts(root: string, steps: readonly FileStep[]): Promise<string[]> {
  const conflicts: string[] = [];
  for (const { path, before } of steps) if (!await holds(root, path, before)) conflicts.push(path);
  return conflicts;
}

export function reverseStep(step: FileStep): FileStep {
  return { ...step, before: step.after, after: step.before };
}

export function changeOf({ path, before, after }: FileStep): FileChange {
  return { path, before: decode(before), after: decode(after) };
}

/** True if `path` is a plain file with this content, or is absent as the content is, and is ours to write. */
export async function holds(root: string, path: string, content: string | undefined): Promise<boolean> {
  if (!await isWritablePath(root, path)) return false;
  const info = await ifExists(Deno.lstat(join(root, path)));
  if (!info || content === undefined) return !info && content === undefined;
  return info.isFile && encode(await Deno.readFile(join(root, path))) === content;
}

/** Inside `root`, outside `.git`, and reached through real folders only. */
async function isWritablePath(root: string, path: string): Promise<boolean> {
  if (path.split(/[\\/]/).some((part) => /^(\.{0,2}|\.git)$/i.test(part))) return false;
  for (const folder of ancestorsOf(path)) {
    if ((await ifExists(Deno.lstat(join(root, folder))))?.isDirectory === false) return false;
  }
  return true;
}

export async function takeStep(root: string, { path, after, mode, owner }: FileStep, mtime?: Date): Promise<void> {
  const file = join(root, path);
  const bytes = decode(after);
  if (!bytes) {
    return await ifExists(Deno.remove(file)).catch(async (cause) => Promise.reject(await writeFailure(file, cause)));
  }
  const old = await ifExists(Deno.stat(file));
  await atomicWrite(file, bytes, old ? { keepsOwner: true } : { mode, owner });
  const time = mtime ?? laterSecond(old?.mtime?.getTime() ?? 0);
  // Only its owner may set the time of a file.
  await Deno.utime(file, time, time).catch((error) => isForbidden(error) ? undefined : Promise.reject(error));
}

/** Now, or the next whole second: Python takes a file of the same size and second for the one it has compiled. */
export function laterSecond(previousMs: number): Date {
  return new Date(Math.max(Date.now(), (Math.floor(previousMs / 1000) + 1) * 1000));
}

export async function removeEmptyFolders(root: string, folders: readonly string[]): Promise<void> {
  for (const folder of folders) {
    if (!await isWritablePath(root, `${folder}/file`)) continue;
    // Not recursive, so it fails on a folder that has since been put to use.
    await Deno.remove(join(root, folder)).catch(() => {});
  }
}

/** Deepest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === "." || parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** The ancestors of all these paths. */
export function foldersAround(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
      if (folders.size === folders.add(path.slice(0, end)).size) break;
    }
  }
  return folders;
}

export function isAtOrUnder(places: ReadonlySet<string>, path: string): boolean {
  return [path, ...ancestorsOf(path)].some((part) => places.has(part));
}

/** Whether two paths cannot both be files, on a disk that ignores letter case either. */
export function overlaps(a: string, b: string): boolean {
  const [one, other] = [`${a.toLowerCase()}/`, `${b.toLowerCase()}/`];
  return one.startsWith(other) || other.startsWith(one);
}

export function encode(content: Uint8Array | string): string {
  return Buffer.from(content).toString("base64");
}

export function decode(content: string | undefined): Uint8Array | undefined {
  return content === undefined ? undefined : new Uint8Array(Buffer.from(content, "base64"));
}
