// Runs inside the binary. What is not JavaScript travels in compressed packs, since the runtime may read all that the
// binary carries at every start. A pack is unpacked on first use: addons and their libraries must be real files.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { cacheDir } from "../../src/core/locations.ts";

export type PackName = "libsql" | "resolver" | "grammars" | `grammar-${string}` | "ranks" | "engine";

/** `NAME.json`, which describes `NAME.br`: the files' bytes in this order, compressed as one. */
export interface PackIndex {
  readonly digest: string;
  readonly files: readonly { readonly path: string; readonly size: number }[];
}

export const ADDON_FILE: string = "addon.node";
export const RANKS_MODULE: string = "gpt-tokenizer/bpeRanks/o200k_base";
export const RANKS_FILE: string = "o200k_base.json";
export const DETECTOR_MODULE: string = "jschardet";
/** In no pack, since the binary loads only the scripts that it holds itself. */
export const DETECTOR_FILE: string = "detector.cjs";

const load = createRequire(import.meta.url);
const folders = new Map<PackName, string>();

export function loadAddon(pack: PackName): unknown {
  return load(unpacked(pack, ADDON_FILE));
}

export function loadDetector(): unknown {
  return load(`./carried/${DETECTOR_FILE}`);
}

/** The real path of something in a pack. */
export function unpacked(pack: PackName, path: string): string {
  if (!folders.has(pack)) folders.set(pack, ensureUnpacked(pack));
  return join(folders.get(pack)!, path);
}

function ensureUnpacked(pack: PackName): string {
  const index: PackIndex = JSON.parse(Deno.readTextFileSync(new URL(`./carried/${pack}.json`, import.meta.url)));
  const cached = join(cacheDir(), "runtime", `${pack}-${index.digest}`);
  try {
    if (!isIntact(index, cached)) unpack(pack, index, cached);
    return cached;
  } catch {
    // Without a writable cache, every run unpacks anew.
    const temporary = Deno.makeTempDirSync({ prefix: "cra-" });
    addEventListener("unload", () => Deno.build.os !== "windows" && Deno.removeSync(temporary, { recursive: true }));
    unpack(pack, index, temporary);
    return temporary;
  }
}

function isIntact({ files }: PackIndex, folder: string): boolean {
  try {
    return files.every(({ path, size }) => {
      const info = Deno.statSync(join(folder, path));
      // Code that another user left in a shared cache is not run.
      return info.size === size && (Deno.build.os === "windows" || info.uid === Deno.uid());
    });
  } catch {
    return false;
  }
}

function unpack(pack: PackName, { files }: PackIndex, folder: string): void {
  const { brotliDecompressSync }: typeof import("node:zlib") = load("node:zlib");
  const bytes = brotliDecompressSync(Deno.readFileSync(new URL(`./carried/${pack}.br`, import.meta.url)));
  let start = 0;
  for (const { path, size } of files) {
    const target = join(folder, path);
    // Another thread or run may be loading this file, so it is replaced in one step.
    const temporary = `${target}.${crypto.randomUUID()}`;
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeFileSync(temporary, bytes.subarray(start, start += size));
    Deno.renameSync(temporary, target);
  }
}
