import { Buffer } from "node:buffer";

/** One file's bytes before and after; undefined where the file is absent. */
export interface FileChange {
  /** Relative to the repository, with forward slashes, and through no link. */
  readonly path: string;
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array | undefined;
  /** A rename is a deletion plus a creation that names the old path, so that the mode can follow. */
  readonly renamedFrom?: string;
}

/** A new file that starts with `#!` is made executable. `#![` starts a Rust attribute. */
export function isNewScript({ before, after, renamedFrom }: FileChange): boolean {
  return !before && !renamedFrom && /^#! ?\//.test(Buffer.from(after?.subarray(0, 4) ?? []).toString("latin1"));
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}
