// File operations in a copy, which never follow a link there: a test may have made it.
import { join } from "node:path";
import { isMissing } from "../core/files.ts";
import { relocateFile, relocateLink } from "./relocate.ts";

export function entriesOf(root: string, folder: string): (Deno.DirEntry & { path: string })[] {
  const prefix = folder && `${folder}/`;
  return Array.from(
    Deno.readDirSync(folder ? `${root}/${folder}` : root),
    ({ name, isFile, isDirectory, isSymlink }) => ({ name, isFile, isDirectory, isSymlink, path: prefix + name }),
  );
}

/** Nothing may lie at the copy's path. */
export function copyEntry(from: string, to: string, path: string, mayNameFolders: boolean, mtime?: Date): void {
  const [original, copy] = [join(from, path), join(to, path)];
  const info = Deno.lstatSync(original);
  if (info.isSymlink) return Deno.symlinkSync(relocateLink(from, to, path), copy);
  // A reflink where the file system has them.
  Deno.copyFileSync(original, copy);
  if (mayNameFolders) relocateFile(from, to, path, info.size);
  const time = mtime ?? info.mtime ?? new Date();
  Deno.utimeSync(copy, time, time);
}

/** Makes `path` a real folder that we may use, whatever has been put there or done to it. */
export function ensureFolder(path: string): void {
  try {
    const { isDirectory, mode } = Deno.lstatSync(path);
    if (isDirectory && mode !== null && (mode & 0o700) !== 0o700 && Deno.build.os !== "windows") {
      Deno.chmodSync(path, mode & 0o777 | 0o700);
    }
    if (isDirectory) return;
    Deno.removeSync(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  Deno.mkdirSync(path, { recursive: true });
}

/** Removes read-only folders too, and unlinks links without entering them. */
export function removeTree(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (isMissing(error)) return;
    if (!Deno.lstatSync(path).isDirectory) throw error;
    Deno.chmodSync(path, 0o700);
    for (const { name } of Array.from(Deno.readDirSync(path))) removeTree(join(path, name));
    Deno.removeSync(path);
  }
}
