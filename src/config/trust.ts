// Remembers which values of a tracked config the user has confirmed. The record lies in the user's cache, since anything
// inside the repository could have come with it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { atomicWrite, exists } from "../core/files.ts";
import { cacheDir } from "../core/locations.ts";
import type { SettingName, Settings } from "./settings.ts";

/** The names of those values that the user has not confirmed for this repository, as they now stand. */
export async function unconfirmed(repo: string, values: Settings): Promise<SettingName[]> {
  const names = Object.keys(values) as SettingName[];
  const known = await Promise.all(names.map((name) => exists(recordPath(repo, name, values[name]))));
  return names.filter((_, index) => !known[index]);
}

export async function recordConfirmation(repo: string, values: Settings): Promise<void> {
  for (const [name, value] of Object.entries(values)) await atomicWrite(recordPath(repo, name, value), "");
}

function recordPath(repo: string, name: string, value: unknown): string {
  return join(cacheDir(), "confirmed", createHash("sha256").update(JSON.stringify([repo, name, value])).digest("hex"));
}
