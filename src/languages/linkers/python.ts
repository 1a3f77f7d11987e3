import { memoize } from "../../core/maps.ts";
import { isTestPath } from "../../core/path-kinds.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, foldersUp, type Linker, membersOf, nearest, type Project, within } from "./linker.ts";

export function createLinker(project: Project, paths: readonly string[]): Linker {
  return new PythonLinker(project, paths);
}

/** Where a name taken from a module comes from. */
interface Origin {
  readonly file: string;
  /** If the name is itself a module. */
  readonly stem?: string;
}

/** A module is known by its stem: its path without `.py` or `/__init__.py`. */
class PythonLinker implements Linker {
  /** By stem. */
  readonly #files: Map<string, string> = new Map();
  /** For each name, the folders that hold a module or a folder of that name, as prefixes. */
  readonly #holders: Map<string, Set<string>> = new Map();
  /** The `__init__.py` of each top-level package that could be installed, by name. */
  readonly #packages: Map<string, string[]>;

  constructor(private readonly project: Project, paths: readonly string[]) {
    for (const path of paths) {
      const stem = stemOfFile(path);
      // A package comes before a module of the same name, and source before its stub.
      if (!this.#files.has(stem) || path.endsWith("/__init__.py")) this.#files.set(stem, path);
      this.#addHolders(stem);
    }
    const installable = project.named("__init__.py").filter((path) => this.#isInstallable(path));
    this.#packages = Map.groupBy(installable, (path) => path.split("/").at(-2) ?? "");
  }

  resolve(path: string, { from, names = [], as = names, alias }: Dependency): Resolution {
    const stem = this.#stemOf(path, from, names[0]);
    if (stem === undefined) return from.startsWith(".") ? "unresolved" : "external";
    const file = this.#files.get(stem);
    const targets = file ? [file] : [];
    const addMembers = (module: string, local: string | undefined): void => {
      for (const member of membersOf(this.project.linkage(path), local)) {
        const origin = this.#originsIn(module)(member);
        if (origin) targets.push(origin.file);
      }
    };
    addMembers(stem, alias);
    names.forEach((name, index) => {
      const origin = this.#originsIn(stem)(name);
      if (origin) targets.push(origin.file);
      if (origin?.stem) addMembers(origin.stem, as[index]);
    });
    return targets.length > 0 ? targets : "unresolved";
  }

  #addHolders(stem: string): void {
    for (; stem; stem = folderOf(stem)) {
      const cut = stem.lastIndexOf("/") + 1;
      const [prefix, name] = [stem.slice(0, cut), stem.slice(cut)];
      const holders = this.#holders.get(name) ?? new Set();
      if (holders.has(prefix)) return;
      this.#holders.set(name, holders.add(prefix));
    }
  }

  /** Undefined if the module lies outside the repository. */
  #stemOf(path: string, specifier: string, firstName?: string): string | undefined {
    const { dots, top, tail } = this.#parse(specifier);
    if (dots > 0) return within(folderOf(path), "../".repeat(dots - 1) + tail);
    const holders = this.#holders.get(top);
    if (!holders) return undefined;
    const roots = this.#rootsOf(folderOf(path)).filter((root) => holders.has(root));
    for (const root of roots) if (this.#files.get(root + top)) return root + tail;
    const elsewhere = nearest(path, this.#packages.get(top) ?? []);
    if (elsewhere) return within(folderOf(folderOf(elsewhere)), tail);
    // A namespace package has no `__init__.py`, so only a module inside it shows that it is one.
    const root = roots.find((root) =>
      this.#files.get(root + tail) ?? (firstName && this.#files.get(`${root}${tail}/${firstName}`))
    );
    return root === undefined ? undefined : root + tail;
  }

  readonly #parse = memoize((specifier: string): { dots: number; top: string; tail: string } => {
    const dots = /^\.*/.exec(specifier)![0].length;
    const parts = specifier.slice(dots).split(".");
    return { dots, top: parts[0], tail: parts.join("/") };
  });

  /** What may be on `sys.path` for a file in this folder, as prefixes, nearest first. */
  readonly #rootsOf: (folder: string) => string[] = memoize((folder) =>
    folder === ""
      ? ["", "src/", "lib/"]
      : [...this.#isPackage(folder) ? [] : [`${folder}/`], ...this.#rootsOf(folderOf(folder))]
  );

  #isInstallable(init: string): boolean {
    const parent = folderOf(folderOf(init));
    return !isTestPath(`${parent}/`) && !foldersUp(parent).some((folder) => folder && this.#isPackage(folder));
  }

  #isPackage(folder: string): boolean {
    return this.project.has(`${folder}/__init__.py`);
  }

  readonly #originsIn = memoize((stem) => memoize((name): Origin | undefined => this.#trace(stem, name, new Set())));

  /** Follows re-exports to the file that defines the name. */
  #trace(stem: string, name: string, seen: Set<string>): Origin | undefined {
    const file = this.#files.get(stem);
    if (file && !seen.has(`${file} ${name}`)) {
      seen.add(`${file} ${name}`);
      const { defines, imports = [] } = this.project.linkage(file);
      if (defines?.includes(name)) return { file };
      for (const { from, names = [], as = names } of imports) {
        if (names[0] !== "*" && !as.includes(name)) continue;
        const taken = names[0] === "*" ? name : names[as.indexOf(name)];
        const source = this.#stemOf(file, from, taken);
        const origin = source === undefined ? undefined : this.#trace(source, taken, seen);
        if (origin) return origin;
      }
    }
    const inner = stem ? `${stem}/${name}` : name;
    const module = this.#files.get(inner);
    return module ? { file: module, stem: inner } : undefined;
  }
}

function stemOfFile(path: string): string {
  return path.replace(/((^|\/)__init__)?\.py\w?$/, "");
}
