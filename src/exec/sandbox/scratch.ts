// A sandbox's own folder.
import { join } from "node:path";
import { entriesIn, infoOf } from "./paths.ts";

/** The part that may stay for the next run. */
export const LASTING: string = "lasting";

export function made(folder: string): string {
  Deno.mkdirSync(folder, { recursive: true });
  return folder;
}

/** Empties it for a new run, since what a cache of ours holds would hide what has come into the user's since. */
export function renewScratch(scratch: string): string {
  for (const { name } of entriesIn(scratch)) if (name !== LASTING) removeScratch(join(scratch, name));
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
