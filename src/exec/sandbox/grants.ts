// The paths that the user's settings grant, as real paths that exist.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { SandboxSettings } from "../../config/sandbox.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { destinationOf, isWithin } from "./paths.ts";
import { homesOf } from "./places.ts";
import type { Environment, Grants, Site } from "./types.ts";

/** A relative path starts at the checkout. */
export function grantsOf(settings: SandboxSettings, { checkout, guarded }: Site, env: Environment): Grants {
  const { home } = homesOf(env);
  const absolute = (path: string): string => resolve(checkout, path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, home));
  const [read, write] = [settings.sandbox_read, settings.sandbox_write].map((paths = []) => paths.map(absolute));
  for (const path of write) {
    if (guarded.some((folder) => isWithin(destinationOf(folder), destinationOf(path)))) {
      throw new UsageError(`--sandbox-write ${path} lies in the checkout, its git state or cra's cache.`, {
        hint:
          "Those are never writable from inside. Leave it out: the workspace, with its copy of the checkout, always is.",
      });
    }
    if (!existsSync(path)) create(path);
  }
  // A command may know a place by either name.
  const withReal = (paths: string[]): string[] => [...new Set([...paths, ...paths.map((path) => destinationOf(path))])];
  return { read: withReal(read), write: withReal(write) };
}

/** Only what exists can be granted. A name with an extension is taken for a file's. */
function create(path: string): void {
  const isFile = /[^.]\.\w+$/.test(basename(path));
  try {
    Deno.mkdirSync(isFile ? dirname(path) : path, { recursive: true });
    if (isFile) Deno.writeTextFileSync(path, "");
  } catch (cause) {
    throw new UsageError(`--sandbox-write ${path} does not exist, and cannot be made: ${messageOf(cause)}`, { cause });
  }
}

export function joinGrants(one: Grants, other: Partial<Grants>): Grants {
  const both = (kind: "read" | "write"): string[] => [...new Set([...one[kind], ...other[kind] ?? []])];
  return { ...one, ...other, read: both("read"), write: both("write") };
}
