import { hash } from "node:crypto";
import { lstatOrUndefined, readSmallFile } from "./inventory.ts";

/** The stamps that a file of the checkout and its copy had when they were equal. The copy's may be sealed. */
export type StampPair = readonly [original: string, copy: string];

/** Deno gives a change time in whole seconds, so a file changed this recently could change again unnoticed. */
const CLOCK_GRAIN_MS = 1_050;

/** Changes when the file does. */
export function stampOf(file: string, info: Deno.FileInfo | undefined = lstatOrUndefined(file)): string {
  return info ? `${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}:${info.mode}:${info.ino}` : "absent";
}

/** For a file that has only just changed, one that matches no other. */
export function settled(stamp: string, info: Deno.FileInfo): string {
  return Date.now() - (info.ctime?.getTime() ?? 0) > CLOCK_GRAIN_MS ? stamp : crypto.randomUUID();
}

/** Adds a digest to the stamp of a file that could still change within its second, as by `cp -p`. */
export function sealed(file: string, stamp: string): string {
  return isSettled(stamp) || stamp.includes("#") ? stamp : `${stamp}#${digestOf(file)}`;
}

/** Undefined if the file has changed. Else the stamp to keep, which loses its seal once that has done its work. */
export function confirm(file: string, known: string): string | undefined {
  const stamp = stampOf(file);
  if (stamp === known) return known;
  if (!known.startsWith(`${stamp}#`)) return undefined;
  const kept = isSettled(stamp) ? stamp : known;
  return known.endsWith(`#${digestOf(file)}`) ? kept : undefined;
}

function isSettled(stamp: string): boolean {
  return !(Date.now() - Number(stamp.split(":")[2]) <= CLOCK_GRAIN_MS);
}

function digestOf(file: string): string {
  return hash("sha1", readSmallFile(file) ?? "", "base64");
}
