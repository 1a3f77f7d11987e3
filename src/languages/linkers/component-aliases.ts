// The aliases of a Vue, Svelte or Astro project. Its bundler sets them, and the tsconfig that repeats them is often
// generated, and so not in the repository.
import { memoize } from "../../core/maps.ts";
import { foldersUp, type Project, within } from "./linker.ts";

type Alias = readonly [prefix: string, folder: string];

const CONFIGS = ["svelte", "vite", "vue", "nuxt", "astro", "webpack"]
  .flatMap((tool) => ["js", "ts", "mjs", "mts", "cjs"].map((extension) => `${tool}.config.${extension}`));
/** SvelteKit's, Vue CLI's and Nuxt's, which hold without being written. */
const USUAL: readonly Alias[] = [
  ["$lib", "src/lib"],
  ...["@", "~"].flatMap((prefix) => ["src", "app", ""].map((folder): Alias => [prefix, folder])),
  ["@@", ""],
  ["~~", ""],
];
/** `"@": resolve("src")` and `{ find: "@", replacement: … }`: the first string of the value is the folder. */
const ENTRY = /(?:\bfind:\s*["']([^"']+)["'],\s*replacement|["']?([\w@~$#/*-]+)["']?)\s*:[^"'`:]*["'`]([^"'`]*)/g;

/** Gives the paths, less any extension, that a specifier may stand for in a folder. */
export function createAliases(project: Project): (folder: string, specifier: string) => string[] {
  const aliasesOf = memoize((home: string): Alias[] => {
    const written = CONFIGS.flatMap((name) => project.config(within(home, name), aliasesIn) ?? []);
    const isPackage = home === "" || written.length > 0 || project.has(within(home, "package.json"));
    return isPackage ? [...written, ...USUAL] : [];
  });
  return (folder, specifier) =>
    foldersUp(folder).flatMap((home) =>
      aliasesOf(home).filter(([prefix]) => `${specifier}/`.startsWith(`${prefix}/`))
        .map(([prefix, target]) => within(home, target + specifier.slice(prefix.length)))
    );
}

function aliasesIn(config: string): Alias[] {
  const table = /\balias\s*:\s*(\{(?:\$\{\w+\}|[^}])*|\[[^\]]*)/.exec(config)?.[1] ?? "";
  const bare = (path: string): string => path.replace(/^\$\{\w+\}|\/\*?$/g, "");
  return [...table.matchAll(ENTRY)].map(([, found, key, folder]) => [bare(found ?? key), bare(folder)]);
}
