import { build, type BuildOptions, type Plugin, stop } from "esbuild";
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { GPU_PACKAGE } from "../../src/models/embedded/gpu/packages.ts";
import { type Patch, PATCHES } from "./patches.ts";

/** The engine's builds for every platform (one is carried), an addon of its unused downloader, and Ink's debugger. */
const LEFT_OUT = /^(@node-llama-cpp\/|@reflink\/|react-devtools-core$)/;

const ENTRY = join(import.meta.dirname!, "entry.ts");
const AT_START = join(import.meta.dirname!, "at-start.ts");
const STAND_INS = join(import.meta.dirname!, "stand-ins.ts");

/** The indexer asks for its worker by this name, which the bundler does not rewrite. */
export const WORKER_FILE: string = "worker.ts";

/** Writes main.js, the worker and a chunk for each dynamic import to `outdir`. */
export async function bundle(project: string, packages: string, outdir: string): Promise<void> {
  const unused = new Set(PATCHES);
  const plugins = [resolving(join(project, "src")), patching(unused)];
  const options: BuildOptions = {
    absWorkingDir: project,
    nodePaths: [packages],
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    jsx: "automatic",
    // Its main file hands `require` to a function, where the bundler cannot follow it.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { "process.env.NODE_ENV": '"production"' },
    // Leaves out the comments that name this machine's folders, and keeps names for stack traces.
    minifyWhitespace: true,
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
    inject: [STAND_INS],
    logLevel: "error",
  };
  const worker = join("src", "knowledge", "indexing", WORKER_FILE);
  await Promise.all([
    build({ ...options, entryPoints: { main: ENTRY }, plugins: [keepingStartWhole(project), ...plugins] }),
    build({ ...options, entryPoints: { worker }, chunkNames: "worker-[hash]", plugins }),
  ]).finally(stop);
  if (unused.size > 0) throw new Error(`No longer bundled: ${[...unused].map(({ file }) => file).join(", ")}`);
  await Deno.writeTextFile(join(outdir, WORKER_FILE), 'import "./worker.js";\n');
}

function resolving(source: string): Plugin {
  return {
    name: "resolving",
    setup({ onResolve, onLoad }): void {
      onResolve(
        { filter: /^node:module$/ },
        ({ importer }) => importer.startsWith(source) ? { path: STAND_INS } : undefined,
      );
      onResolve({ filter: /^[a-z]/ }, ({ path }) => {
        return isBuiltin(path) ? { path: path.replace(/^(node:)?/, "node:"), external: true } : undefined;
      });
      onResolve({ filter: GPU_PACKAGE }, () => ({ path: join(source, "models", "embedded", "gpu", "bins.ts") }));
      onResolve({ filter: LEFT_OUT }, () => ({ path: "left-out", namespace: "empty" }));
      onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "export default {};" }));
    },
  };
}

/** The bundler groups modules by the dynamic imports that reach them, so each of ours is made to reach all of `AT_START`. */
function keepingStartWhole(project: string): Plugin {
  const namespace = "after-start";
  return {
    name: namespace,
    setup({ onResolve, onLoad }): void {
      onResolve({ filter: /^\..*\.tsx?$/ }, ({ path, resolveDir, kind }) => {
        return kind === "dynamic-import" ? { path: relative(project, join(resolveDir, path)), namespace } : undefined;
      });
      onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `import ${JSON.stringify(AT_START)}; export * from ${JSON.stringify(join(project, path))};`,
        resolveDir: project,
      }));
    },
  };
}

function patching(unused: Set<Patch>): Plugin {
  return {
    name: "patching",
    setup({ onLoad }): void {
      onLoad({ filter: /\.[jt]s$/ }, async ({ path }) => {
        const patch = PATCHES.find(({ file }) => path.replaceAll("\\", "/").endsWith(file));
        if (!patch) return undefined;
        const source = await Deno.readTextFile(path);
        const patched = source.replace(patch.find, () => patch.replace);
        if (patched === source) throw new Error(`${patch.file} no longer holds ${patch.find}`);
        unused.delete(patch);
        return { contents: (patch.prelude ?? "") + patched, loader: "default" };
      });
    },
  };
}
