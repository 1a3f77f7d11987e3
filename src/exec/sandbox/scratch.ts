// A sandbox's own folder.
import { join } from "node:path";
import { entriesIn, infoOf } from "./paths.ts";

/** The part that may stay for the next run. */
export const LASTING: string = "lasting";
export const TEMPORARY: string = "tmp";

export function made(folder: string): string {
  Deno.mkdirSync(folder, { recursive: true });
  return folder;
}

/** Empties it for a new run, since what a cache of ours holds would hide what has come into the user's since. */
export function renewScratch(scratch: string, kept: readonly string[] = []): string {
  for (const { name } of entriesIn(scratch)) if (![LASTING, ...kept].includes(name)) removeScratch(join(scratch, name));
  return made(scratch);
}

/** Go and the kernel's overlays leave folders that their owner must open first. No link is followed. */
export function removeScratch(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch {
    if (!infoOf(path)?.isDirectory) return;
    Deno.chmodSync(path, 0o700);
    for (const { name } of entriesIn(path)) removeScratch(join(path, name));
    Deno.removeSync(path);
  }
}

/**
 * A name for the work files of one command's overlays. Those of earlier commands are removed while it runs, since a disk
 * that discards at once takes milliseconds for each folder.
 */
export function newWorkFolder(scratch: string): AsyncDisposable & { readonly work: string } {
  const home = join(scratch, "work");
  const inside = (folder: string): string[] => entriesIn(folder).map(({ name }) => join(folder, name));
  const remove = (path: string): Promise<void> => Deno.remove(path, { recursive: true }).catch(() => {});
  const removals = inside(home).map((earlier) => Promise.all(inside(earlier).map(remove)).then(() => remove(earlier)));
  const work = join(home, crypto.randomUUID());
  return {
    work,
    async [Symbol.asyncDispose](): Promise<void> {
      openAllIn(work);
      await Promise.all(removals);
    },
  };
}

/** The kernel leaves folders that nobody may enter. */
function openAllIn(folder: string): void {
  for (const { name } of entriesIn(folder).filter(({ isDirectory }) => isDirectory)) {
    Deno.chmodSync(join(folder, name), 0o700);
    openAllIn(join(folder, name));
  }
}
