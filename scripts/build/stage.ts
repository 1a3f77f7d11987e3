import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { brotliCompressSync, constants } from "node:zlib";
import { grammarWasm, RARER_GRAMMARS, RUNTIME_WASM } from "../../src/languages/grammars.ts";
import { CODE_LANGUAGES } from "../../src/languages/registry.ts";
import {
  ADDON_FILE,
  DETECTOR_FILE,
  DETECTOR_MODULE,
  type PackIndex,
  type PackName,
  RANKS_FILE,
  RANKS_MODULE,
} from "./carried.ts";

/** How each package spells a platform. Only Apple silicon has no build of the engine for the processor alone. */
const PLATFORMS: Readonly<Record<string, { readonly addon: string; readonly engine: string }>> = {
  "linux-x64": { addon: "linux-x64-gnu", engine: "linux-x64" },
  "linux-arm64": { addon: "linux-arm64-gnu", engine: "linux-arm64" },
  "darwin-x64": { addon: "darwin-x64", engine: "mac-x64" },
  "darwin-arm64": { addon: "darwin-arm64", engine: "mac-arm64-metal" },
  "win32-x64": { addon: "win32-x64-msvc", engine: "win-x64" },
};

const GRAMMARS = Object.values(CODE_LANGUAGES).map(({ grammar }) => grammar);
const WASM_FILES = [RUNTIME_WASM, ...GRAMMARS.filter((grammar) => !RARER_GRAMMARS.includes(grammar)).map(grammarWasm)];
const ENGINE_FILES = ["package.json", "LICENSE", "llama/binariesGithubRelease.json", "llama/llama.cpp.info.json"];

/** The widest window finds what the engine's libraries for each kind of processor have in common. */
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 24 } };

type Files = readonly (readonly [path: string, content: Uint8Array])[];

/** Packs everything that is not bundled, from the node_modules folder `packages`, into `target`. */
export function stageCarriedFiles(packages: string, target: string): void {
  const host = `${process.platform}-${process.arch}`;
  if (!PLATFORMS[host]) throw new Error(`cra can be built on ${Object.keys(PLATFORMS).join(", ")}, not on ${host}.`);
  const { addon, engine } = PLATFORMS[host];
  const find = (...chain: string[]): string => dependencyFolder(packages, chain);
  const addonIn = (folder: string, file: string): Files => [[ADDON_FILE, Deno.readFileSync(join(folder, file))]];
  const engineBuild = find("node-llama-cpp", `@node-llama-cpp/${engine}`);
  const libraries = readdirSync(join(engineBuild, "bins", engine)).sort().map((file) => `bins/${engine}/${file}`);
  const ranks = createRequire(import.meta.url)(RANKS_MODULE).default;
  const packs: Record<PackName, Files> = {
    libsql: addonIn(find("@libsql/client", "libsql", `@libsql/${addon}`), "index.node"),
    resolver: addonIn(find("oxc-resolver", `@oxc-resolver/binding-${addon}`), `resolver.${addon}.node`),
    grammars: readAll(packages, [...new Set(WASM_FILES)]),
    ranks: [[RANKS_FILE, Buffer.from(JSON.stringify(ranks))]],
    engine: [...readAll(find("node-llama-cpp"), ENGINE_FILES), ...readAll(engineBuild, libraries)],
  };
  for (const grammar of RARER_GRAMMARS) packs[`grammar-${grammar}`] = readAll(packages, [grammarWasm(grammar)]);
  Deno.mkdirSync(target, { recursive: true });
  for (const [name, files] of Object.entries(packs)) writePack(join(target, name), files);
  Deno.copyFileSync(join(find(DETECTOR_MODULE), "build", "index.cjs"), join(target, DETECTOR_FILE));
}

function readAll(folder: string, paths: readonly string[]): Files {
  return paths.map((path) => [path, Deno.readFileSync(join(folder, path))]);
}

function writePack(stem: string, files: Files): void {
  const bytes = Buffer.concat(files.map(([, content]) => content));
  const index: PackIndex = {
    digest: createHash("sha256").update(bytes).digest("hex").slice(0, 16),
    files: files.map(([path, content]) => ({ path, size: content.length })),
  };
  Deno.writeTextFileSync(`${stem}.json`, JSON.stringify(index));
  Deno.writeFileSync(`${stem}.br`, brotliCompressSync(bytes, COMPRESSION));
}

/** Deno links each package's dependencies beside the package's real folder. */
function dependencyFolder(packages: string, [name, ...rest]: readonly string[]): string {
  const folder = Deno.realPathSync(join(packages, name));
  return rest.length === 0 ? folder : dependencyFolder(folder.slice(0, -name.length), rest);
}
