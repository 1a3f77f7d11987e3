// File system helpers on Deno's own file API.
import { basename, dirname, join } from "node:path";
import { messageOf, StateError } from "./errors.ts";
import { giveTo, giveToFolderOwner, type Owner, ownerOf } from "./owners.ts";

export interface AtomicWriteOptions {
  /** Permission bits to set. By default an existing file keeps its own. */
  readonly mode?: number;
  /** By default an existing file keeps its own, and a new one of root's goes to the owner of its folder. */
  readonly owner?: Owner;
  /** Where we may not give a new file to the old one's owner, write into the old one, which is not atomic. */
  readonly keepsOwner?: boolean;
}

/** Replaces a file in one step, so that a crash leaves either the old content or the new. */
export async function atomicWrite(
  path: string,
  content: string | Uint8Array,
  options: AtomicWriteOptions = {},
): Promise<void> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  let temporary: string | undefined;
  const createdFolders: string[] = [];
  try {
    // Renaming over a link would replace the link, not the file that the user means.
    const target = await ifExists(Deno.realPath(path)) ?? path;
    const old = await ifExists(Deno.stat(target));
    const [mode, owner] = [options.mode ?? old?.mode ?? undefined, options.owner ?? ownerOf(old)];
    for (let folder = dirname(target); !await exists(folder); folder = dirname(folder)) createdFolders.push(folder);
    await Deno.mkdir(dirname(target), { recursive: true });
    for (const folder of createdFolders.toReversed()) await giveToFolderOwner(folder);
    temporary = join(dirname(target), `.${basename(target).slice(0, 40)}.${crypto.randomUUID()}${TEMPORARY_SUFFIX}`);
    await writeSynced(temporary, bytes, { createNew: true, mode: mode === undefined ? 0o666 : 0o600 });
    if (!owner) await giveToFolderOwner(temporary);
    else if (!await giveTo(temporary, owner) && options.keepsOwner) {
      await Deno.remove(temporary);
      return await writeSynced(target, bytes, { truncate: true });
    }
    // After the owner, as a change of that clears the setuid bit.
    if (mode !== undefined && Deno.build.os !== "windows") await Deno.chmod(temporary, mode & 0o7777);
    await Deno.rename(temporary, target);
  } catch (cause) {
    for (const litter of [temporary, ...createdFolders]) if (litter) await Deno.remove(litter).catch(() => {});
    throw await writeFailure(path, cause);
  }
}

/** Names the folder, if that is what refuses. */
export async function writeFailure(path: string, cause: unknown): Promise<StateError> {
  return await readOnlyFolder(path) ?? new StateError(`Could not write ${path}: ${messageOf(cause)}`, { cause });
}

/** The error for a path whose nearest existing folder takes no new file from us. Only trying tells that for sure. */
export async function readOnlyFolder(path: string): Promise<StateError | undefined> {
  const dir = dirname(path);
  try {
    await Deno.remove(await Deno.makeTempFile({ dir, suffix: TEMPORARY_SUFFIX }));
  } catch (cause) {
    if (isMissing(cause) && dir !== path) return await readOnlyFolder(dir);
    if (!isForbidden(cause)) return undefined;
    return new StateError(`Could not write ${path}: the folder ${dir} is read-only for this user.`, {
      cause,
      hint: "Make the folder writable, or run the command in a copy that is.",
    });
  }
}

export function isForbidden(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied || (error as { code?: string })?.code === "EROFS" ||
    /Read-only file system/.test(messageOf(error));
}

/** Ends the name of each temporary file of `atomicWrite`, so that those of a killed run can be found. */
export const TEMPORARY_SUFFIX: string = ".cra-tmp";

async function writeSynced(path: string, bytes: Uint8Array, options: Deno.OpenOptions): Promise<void> {
  using file = await Deno.open(path, { write: true, ...options });
  for (let written = 0; written < bytes.length;) written += await file.write(bytes.subarray(written));
  await file.sync();
}

/** The result of a file operation, or undefined when its path does not exist. */
export async function ifExists<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function isMissing(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory;
}

/** True for a dangling link too. */
export async function exists(path: string): Promise<boolean> {
  return await ifExists(Deno.lstat(path)) !== undefined;
}

/** Removes a file or a whole folder without following links. A missing path is no error. */
export async function removeIfExists(path: string): Promise<void> {
  await ifExists(Deno.remove(path, { recursive: true }));
}
