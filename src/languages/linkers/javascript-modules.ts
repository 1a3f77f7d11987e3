// Finds the file behind a JavaScript or TypeScript specifier. node_modules is never consulted, so that the answer is
// the same before and after an install.
import { join, relative, sep } from "node:path";
import type { NapiResolveOptions, ResolverFactory } from "oxc-resolver";
import { memoize } from "../../core/maps.ts";
import type { Resolution } from "../types.ts";
import { createAliases } from "./component-aliases.ts";
import { folderOf, foldersUp, nearest, type Project, within } from "./linker.ts";

/** A specifier leads to at most one file. */
export type Locate = (path: string, specifier: string) => Resolution;

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue", ".svelte"];
/** TypeScript imports a source file by the name of what it compiles to. */
const SOURCES: Record<string, string[]> = {
  ".js": [".js", ".ts", ".tsx", ".d.ts"],
  ".jsx": [".jsx", ".tsx"],
  ".mjs": [".mjs", ".mts"],
  ".cjs": [".cjs", ".cts"],
};
const OPTIONS: NapiResolveOptions = {
  extensions: EXTENSIONS,
  extensionAlias: SOURCES,
  conditionNames: ["source", "development", "import", "require", "node"],
  mainFields: ["source", "module", "main"],
  modules: [],
  symlinks: false,
};
const RELATIVE = /^\.\.?(\/|$)/;
/** Images and the like are not indexed, so an import of one is no fault. */
const ASSET = /\.(png|jpe?g|gif|webp|avif|ico|svg|woff2?|ttf|wasm|node|mp[34])$/;
/** What SvelteKit and Nuxt write during a build. */
const GENERATED = /\/\$types(\.js)?$|^#(app|imports|components|build)(\/|$)/;

interface Manifest {
  readonly name?: unknown;
  readonly main?: unknown;
}

export async function createLocator(project: Project, paths: readonly string[]): Promise<Locate> {
  const manifestOf = memoize((folder) => project.config<Manifest | null>(within(folder, "package.json"), JSON.parse));
  const packages = Map.groupBy(project.named("package.json"), (path) => manifestOf(folderOf(path))?.name);
  const configOf = memoize((folder) =>
    foldersUp(folder).flatMap((up) => [within(up, "tsconfig.json"), within(up, "jsconfig.json")]).find(project.has)
  );
  const needsResolver = (path: string, specifier: string): boolean =>
    !RELATIVE.test(specifier) && !/^\w+:/.test(specifier) &&
    (specifier.startsWith("#") || packages.has(packageOf(specifier)) || configOf(folderOf(path)) !== undefined);
  const isNeeded = paths.some((path) => project.linkage(path).imports?.some(({ from }) => needsResolver(path, from)));
  const resolve = isNeeded ? await loadResolver(project) : undefined;

  const fileAt = (stem: string): string | undefined => {
    const main = manifestOf(stem)?.main;
    return probe(project, stem) ?? (typeof main === "string" ? probe(project, within(stem, main)) : undefined);
  };
  const locate = (folder: string, specifier: string): Resolution => {
    if (RELATIVE.test(specifier)) return found(fileAt(within(folder, specifier)), ASSET.test(specifier));
    const path = within(folder, "_");
    if (!needsResolver(path, specifier)) return found(undefined, !/^[@~]\//.test(specifier));
    const mapped = resolve!(folder, specifier, configOf(folder));
    const manifest = nearest(path, packages.get(packageOf(specifier)) ?? []);
    if (mapped || !manifest) return found(mapped, !/^(#|[@~]\/)/.test(specifier) || ASSET.test(specifier));
    // A workspace's entry points often name build output, which is not in the repository: fall back on its source.
    const [home, subpath] = [folderOf(manifest), specifier.slice(packageOf(specifier).length + 1)];
    const source = within(home, `src/${subpath.replace(/^(dist|lib|build|esm?)\//, "")}`);
    return found(resolve!(home, specifier) ?? fileAt(within(home, subpath)) ?? fileAt(source), false);
  };
  const aliases = paths.some((path) => /\.(vue|svelte|astro)$/.test(path)) ? createAliases(project) : undefined;
  const locateAliased = (folder: string, specifier: string): Resolution => {
    const plain = locate(folder, specifier);
    if (!aliases || typeof plain !== "string") return plain;
    if (GENERATED.test(specifier) || ASSET.test(specifier)) return "external";
    const file = aliases(folder, specifier).map(fileAt).find(Boolean);
    return found(file, plain === "external" && !specifier.startsWith("$lib/"));
  };
  const byFolder = memoize((folder) => memoize((specifier) => locateAliased(folder, specifier.replace(/\?.*/, ""))));
  return (path, specifier) => byFolder(folderOf(path))(specifier);
}

function found(file: string | undefined, isOtherwiseExternal: boolean): Resolution {
  return file ? [file] : isOtherwiseExternal ? "external" : "unresolved";
}

function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

function probe(project: Project, stem: string): string | undefined {
  const written = /\.\w+$/.exec(stem)?.[0] ?? "";
  return [
    ...SOURCES[written]?.map((extension) => stem.slice(0, -written.length) + extension) ?? [stem],
    ...EXTENSIONS.map((extension) => stem + extension),
    ...EXTENSIONS.map((extension) => within(stem, `index${extension}`)),
  ].find(project.has);
}

/** Applies a tsconfig's `paths` and `baseUrl`, and a package's own `imports` and `exports`. */
async function loadResolver(
  project: Project,
): Promise<(folder: string, specifier: string, config?: string) => string | undefined> {
  const { ResolverFactory } = await import("oxc-resolver");
  const plain = new ResolverFactory(OPTIONS);
  const configured = memoize((config): ResolverFactory =>
    plain.cloneWithOptions({ ...OPTIONS, tsconfig: { configFile: join(project.root, config), references: "auto" } })
  );
  return (folder, specifier, config) => {
    const directory = join(project.root, folder);
    // A malformed tsconfig fails every request, even those that do not need it.
    const path = (config && configured(config).sync(directory, specifier).path) ||
      plain.sync(directory, specifier).path;
    const file = path && relative(project.root, path).replaceAll(sep, "/");
    return file && project.has(file) ? file : undefined;
  };
}
