// File system helpers on Deno's own file API.
import { basename, dirname, join } from "node:path";
import { messageOf, StateError } from "./errors.ts";

export interface AtomicWriteOptions {
  /** Permission bits to set. By default an existing file keeps its own. */
  readonly mode?: number;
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
    const mode = options.mode ?? (await ifExists(Deno.stat(target)))?.mode ?? undefined;
    for (let folder = dirname(target); !await exists(folder); folder = dirname(folder)) createdFolders.push(folder);
    await Deno.mkdir(dirname(target), { recursive: true });
    temporary = join(dirname(target), `.${basename(target).slice(0, 40)}.${crypto.randomUUID()}${TEMPORARY_SUFFIX}`);
    await writeSynced(temporary, bytes, mode);
    await Deno.rename(temporary, target);
  } catch (cause) {
    for (const litter of [temporary, ...createdFolders]) if (litter) await Deno.remove(litter).catch(() => {});
    throw new StateError(`Could not write ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Ends the name of each temporary file of `atomicWrite`, so that those of a killed run can be found. */
export const TEMPORARY_SUFFIX: string = ".cra-tmp";

async function writeSynced(path: string, bytes: Uint8Array, mode: number | undefined): Promise<void> {
  using file = await Deno.open(path, { write: true, createNew: true, mode: mode === undefined ? 0o666 : 0o600 });
  for (let written = 0; written < bytes.length;) written += await file.write(bytes.subarray(written));
  if (mode !== undefined && Deno.build.os !== "windows") await Deno.chmod(path, mode & 0o7777);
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
