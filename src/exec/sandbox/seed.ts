// Fills a cache of our own from another that stays read-only, where no overlay can do it.
import { join } from "node:path";
import type { Seed } from "./cache-table.ts";
import { entriesIn } from "./paths.ts";

/** Tools rewrite their locks, marks and indexes in place, and only ever replace an archive. */
const ARCHIVE = /\.(jar|pom|sha\d+|md5|module|aar|zip|crate|mod|ziphash|whl|gz|pack|idx|so)$/;

/** `to` must be new, so that no command has had the chance to put a link in it. */
export function seedCache(from: string, to: string, { whole, skip }: Seed, isHidden: (path: string) => boolean): void {
  const pending = [""];
  for (const folder of pending) {
    Deno.mkdirSync(join(to, folder), { recursive: true });
    for (const { name, isDirectory, isFile, isSymlink } of entriesIn(join(from, folder))) {
      const path = join(folder, name);
      const [original, ours] = [join(from, path), join(to, path)];
      if (skip?.test(path) || isHidden(original)) continue;
      try {
        if (isDirectory && !whole?.test(path)) pending.push(path);
        else if (isFile && !ARCHIVE.test(name)) Deno.copyFileSync(original, ours);
        else Deno.symlinkSync(isSymlink ? targetOf(original, from, to) : original, ours);
      } catch {
        // The tool fetches what is missing, as with any cache.
      }
    }
  }
}

/** A link within the cache stays within ours. */
function targetOf(link: string, from: string, to: string): string {
  const target = Deno.readLinkSync(link);
  return target.startsWith(`${from}/`) ? to + target.slice(from.length) : target;
}
