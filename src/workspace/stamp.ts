import { lstatOrUndefined } from "./inventory.ts";

/** The stamps that a file of the checkout and its copy had when they were equal. */
export type StampPair = readonly [original: string, copy: string];

/** Deno gives a change time in whole seconds, so a file changed this recently could change again unnoticed. */
const CLOCK_GRAIN_MS = 1_050;

/** Changes when the file does. */
export function stampOf(file: string, info: Deno.FileInfo | undefined = lstatOrUndefined(file)): string {
  return info ? `${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}:${info.mode}:${info.ino}` : "absent";
}

/** For a file that has only just changed, one that matches no other. */
export function settledStampOf(file: string, info: Deno.FileInfo | undefined = lstatOrUndefined(file)): string {
  return Date.now() - (info?.ctime?.getTime() ?? 0) > CLOCK_GRAIN_MS ? stampOf(file, info) : crypto.randomUUID();
}
