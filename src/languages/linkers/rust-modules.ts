// The tree of modules in each crate, built as the compiler builds it: from the root, by `mod` declarations.
import { memoize } from "../../core/maps.ts";
import { parseToml } from "../../core/toml.ts";
import type { Dependency } from "../types.ts";
import { folderOf, foldersUp, type Project, within } from "./linker.ts";

export interface Module {
  readonly file: string;
  /** Its path within the file, joined by dots; "" for the file itself. */
  readonly scope: string;
  /** Where the files of its submodules lie. */
  readonly folder: string;
  readonly parent: Module | undefined;
  readonly children: Map<string, Module>;
}

interface Manifest {
  readonly package?: { readonly name?: unknown; readonly edition?: unknown };
  readonly lib?: { readonly name?: unknown; readonly path?: unknown };
}

const CRATE_ROOT = /(^|\/)(lib|main|build|(bin|tests|examples|benches)\/(?!mod\.)[^/]+)\.rs$/;

export class ModuleTree {
  /** The repository's libraries, by the name that code uses for them. */
  readonly crates: Map<string, Module> = new Map();
  readonly #byFile: Map<string, Module> = new Map();

  constructor(private readonly project: Project, paths: readonly string[]) {
    for (const path of project.named("Cargo.toml")) {
      const manifest = this.#manifest(path);
      const name = manifest?.lib?.name ?? manifest?.package?.name;
      const root = within(folderOf(path), String(manifest?.lib?.path ?? "src/lib.rs"));
      if (typeof name === "string" && project.has(root)) this.crates.set(name.replaceAll("-", "_"), this.#add(root));
    }
    const roots = paths.filter((path) => CRATE_ROOT.test(path));
    // A file in tests/ is a crate of its own only if no other declares it.
    const declaring = roots.filter((root) => project.linkage(root).imports?.some(({ form }) => form === "module"));
    for (const path of [...roots.filter((root) => /(lib|main)\.rs$/.test(root)), ...declaring, ...roots]) {
      this.#add(path);
    }
    for (const path of paths) this.#adopt(path);
  }

  /** As paths do in the 2015 edition, which a package has unless it names another. */
  readonly startsPathsAtRoot: (file: string) => boolean = memoize((file) => {
    const path = foldersUp(folderOf(file)).map((folder) => within(folder, "Cargo.toml")).find(this.project.has);
    return path !== undefined && (this.#manifest(path)?.package?.edition ?? "2015") === "2015";
  });

  readonly #manifest = memoize((path: string): Manifest | undefined => this.project.config(path, parseToml));

  moduleAt(file: string, scope: string | undefined): Module {
    return (scope?.split(".") ?? []).reduce((module, name) => this.inline(module, name), this.#byFile.get(file)!);
  }

  /** A module written inside its parent's file. */
  inline(parent: Module, name: string): Module {
    if (!parent.children.has(name)) {
      const scope = parent.scope ? `${parent.scope}.${name}` : name;
      parent.children.set(name, { ...parent, scope, folder: within(parent.folder, name), parent, children: new Map() });
    }
    return parent.children.get(name)!;
  }

  /** The file that a `mod name;` stands for. */
  fileOf(module: Module, { from, alias }: Dependency): string | undefined {
    const name = from.replace(/^r#/, "");
    const candidates = from === alias
      ? [within(module.folder, `${name}.rs`), within(module.folder, `${name}/mod.rs`)]
      : [within(module.scope ? module.folder : folderOf(module.file), from)];
    return candidates.find(this.project.has);
  }

  #add(file: string, parent?: Module, ownsFolder: boolean = !parent): Module {
    let module = this.#byFile.get(file);
    if (module) return module;
    const folder = ownsFolder || file.endsWith("/mod.rs") ? folderOf(file) : file.slice(0, -".rs".length);
    this.#byFile.set(file, module = { file, scope: "", folder, parent, children: new Map() });
    for (const dependency of this.project.linkage(file).imports ?? []) {
      if (dependency.form !== "module") continue;
      const owner = this.moduleAt(file, dependency.scope);
      const target = this.fileOf(owner, dependency);
      const child = target && this.#add(target, owner, dependency.from !== dependency.alias);
      if (child && !owner.children.has(dependency.alias!)) owner.children.set(dependency.alias!, child);
    }
    return module;
  }

  /** Places by its path a file that no `mod` was seen to declare, as when a macro declares it. */
  #adopt(file: string): Module {
    const known = this.#byFile.get(file);
    if (known) return known;
    const stem = file.replace(/(\/mod)?\.rs$/, "");
    const above = foldersUp(folderOf(stem))
      .flatMap((folder) => [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => within(folder, name))])
      .find((path) => path !== file && this.project.has(path));
    const parent = above === undefined ? undefined : this.#adopt(above);
    const module = this.#add(file, parent);
    const name = stem.slice(stem.lastIndexOf("/") + 1);
    if (parent && !parent.children.has(name)) parent.children.set(name, module);
    return module;
  }
}
