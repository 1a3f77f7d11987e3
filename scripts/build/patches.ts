// Each place where code looks for a file in a package, and what it does in the binary instead.
// The build fails if one no longer applies.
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
const CARRIED = JSON.stringify(join(import.meta.dirname!, "carried.ts"));

export const PATCHES: readonly Patch[] = [
  {
    file: "/src/core/vocabulary.ts",
    prelude: `import { readRanks } from ${CARRIED};`,
    find: 'createRequire(import.meta.url)("gpt-tokenizer/bpeRanks/o200k_base").default',
    replace: "readRanks()",
  },
  {
    file: "/src/languages/grammars.ts",
    prelude: `import { unpacked } from ${CARRIED};`,
    find: "new URL(import.meta.resolve(file))",
    replace: 'unpacked("grammars", file)',
  },
  { file: "/src/knowledge/indexing/analysers.ts", find: 'URL("./worker.ts"', replace: 'URL("./worker.js"' },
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
    replace: "export const testBindingBinary = async () => true;",
  },
];
