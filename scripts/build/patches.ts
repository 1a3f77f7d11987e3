// Each place where a package looks for a file of its own or for a global of Node's, and what it does in the binary instead.
// The lock file fixes their text, and the build fails if an upgrade leaves one without effect.
import { join } from "node:path";

export interface Patch {
  /** The end of the file's path. */
  readonly file: string;
  readonly find: string | RegExp;
  readonly replace: string;
  /** Goes before the file's own code. */
  readonly prelude?: string;
}

const WHOLE_FILE = /^.*$/s;
const ADDON_TRIAL = JSON.stringify(join(import.meta.dirname!, "addon-trial.ts"));
const CARRIED = JSON.stringify(join(import.meta.dirname!, "carried.ts"));

export const PATCHES: readonly Patch[] = [
  {
    file: "/libsql/index.js",
    find: /^const \{ load, currentTarget \}.*?^function requireNative\(\) \{.*?^\}/ms,
    replace: `const requireNative = () => require(${CARRIED}).loadAddon("libsql");`,
  },
  {
    file: "/oxc-resolver/index.js",
    prelude: `import { loadAddon } from ${CARRIED};`,
    find: WHOLE_FILE,
    replace: 'export const { ResolverFactory } = loadAddon("resolver");',
  },
  {
    // Bundled for an earlier Deno, it gets the web's timers, and throws before it has ended its server.
    file: "/sdk/dist/esm/client/stdio.js",
    find: /setTimeout\(resolve, 2000\)\.unref\(\)/g,
    replace: "setTimeout(resolve, 2000)",
  },
  {
    file: "/node-llama-cpp/dist/config.js",
    prelude: `import { unpacked } from ${CARRIED};`,
    find: "path.dirname(fileURLToPath(import.meta.url))",
    replace: 'unpacked("engine", "dist")',
  },
  {
    file: "/node-llama-cpp/dist/utils/getModuleVersion.js",
    prelude: 'import { llamaDirectory } from "../config.js";',
    find: '__dirname, "..", "..",',
    replace: 'llamaDirectory, "..",',
  },
  {
    // It tries the addon in a forked copy of the running program, which here is cra itself.
    file: "/node-llama-cpp/dist/bindings/utils/testBindingBinary.js",
    find: WHOLE_FILE,
    replace: `export { testBindingBinary } from ${ADDON_TRIAL};`,
  },
];
