import { isTestPath } from "../../core/path-kinds.ts";
import type { Dependency } from "../types.ts";
import {
  folderOf,
  foldersUp,
  type Linker,
  membersOf,
  memoize,
  nearest,
  type Project,
  type Resolution,
  within,
} from "./linker.ts";

const SUFFIXES = ["/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx"];

export function createLinker(project: Project): Linker {
  return new PythonLinker(project);
}

/** Where a name taken from a module comes from. */
interface Origin {
  readonly file: string;
  readonly isModule: boolean;
}

/** A module is known by its stem: its path without `.py` or `/__init__.py`. */
class PythonLinker implements Linker {
  readonly #project: Project;
  readonly #origins: Map<string, Map<string, Origin | undefined>> = new Map();

  constructor(project: Project) {
    this.#project = project;
  }

  resolve(path: string, { from, names = [], as = names, alias }: Dependency): Resolution {
    const stem = this.#stemOf(path, from, names[0]);
    if (stem === undefined) return from.startsWith(".") ? "unresolved" : "external";
    const file = this.#fileOf(stem);
    const targets = file ? [file] : [];
    const addMembers = (module: string, local: string | undefined): void => {
      for (const member of membersOf(this.#project.linkage(path), local)) {
        const origin = this.#originOf(stemOfFile(module), member);
        if (origin) targets.push(origin.file);
      }
    };
    if (file) addMembers(file, alias);
    names.forEach((name, index) => {
      const origin = this.#originOf(stem, name);
      if (origin) targets.push(origin.file);
      if (origin?.isModule) addMembers(origin.file, as[index]);
    });
    return targets.length > 0 ? targets : "unresolved";
  }

  /** Undefined if the module lies outside the repository. */
  #stemOf(path: string, specifier: string, firstName?: string): string | undefined {
    const { dots, top, tail } = this.#parse(specifier);
    if (dots > 0) return within(folderOf(path), "../".repeat(dots - 1) + tail);
    const roots = this.#rootsOf(folderOf(path));
    for (const root of roots) if (this.#fileOf(root + top)) return root + tail;
    const elsewhere = nearest(path, this.#packages("").get(top) ?? []);
    if (elsewhere) return within(folderOf(folderOf(elsewhere)), tail);
    // A namespace package has no `__init__.py`, so only a module inside it shows that it is one.
    const root = roots.find((root) =>
      this.#fileOf(root + tail) ?? (firstName && this.#fileOf(`${root}${tail}/${firstName}`))
    );
    return root === undefined ? undefined : root + tail;
  }

  readonly #parse = memoize((specifier: string): { dots: number; top: string; tail: string } => {
    const dots = /^\.*/.exec(specifier)![0].length;
    const parts = specifier.slice(dots).split(".");
    return { dots, top: parts[0], tail: parts.join("/") };
  });

  readonly #fileOf = memoize((stem: string): string | undefined =>
    SUFFIXES.map((suffix) => stem ? stem + suffix : suffix.slice(1)).find(this.#project.has)
  );

  /** What may be on `sys.path` for a file in this folder, as prefixes, nearest first. */
  readonly #rootsOf = memoize((folder: string): string[] =>
    foldersUp(folder).filter((root) => root === "" || !this.#isPackage(root)).flatMap((root) =>
      root ? [`${root}/`] : ["", "src/", "lib/"]
    )
  );

  /** The `__init__.py` of each top-level package that could be installed, by name. */
  readonly #packages = memoize((): Map<string, string[]> =>
    Map.groupBy(
      this.#project.named("__init__.py").filter((path) => {
        const parent = folderOf(folderOf(path));
        return !isTestPath(`${parent}/`) && !foldersUp(parent).some((folder) => folder && this.#isPackage(folder));
      }),
      (path) => path.split("/").at(-2) ?? "",
    )
  );

  #isPackage(folder: string): boolean {
    return this.#project.has(`${folder}/__init__.py`);
  }

  #originOf(stem: string, name: string): Origin | undefined {
    let known = this.#origins.get(stem);
    if (!known) this.#origins.set(stem, known = new Map());
    if (!known.has(name)) known.set(name, this.#trace(stem, name, new Set()));
    return known.get(name);
  }

  /** Follows re-exports to the file that defines the name. */
  #trace(stem: string, name: string, seen: Set<string>): Origin | undefined {
    const file = this.#fileOf(stem);
    if (file && !seen.has(`${file} ${name}`)) {
      seen.add(`${file} ${name}`);
      const { defines, imports = [] } = this.#project.linkage(file);
      if (defines?.includes(name)) return { file, isModule: false };
      for (const { from, names = [], as = names } of imports) {
        const taken = names[0] === "*" ? name : names[as.indexOf(name)];
        const source = taken && this.#stemOf(file, from, taken);
        const origin = source === undefined ? undefined : this.#trace(source, taken, seen);
        if (origin) return origin;
      }
    }
    const module = this.#fileOf(stem ? `${stem}/${name}` : name);
    return module ? { file: module, isModule: true } : undefined;
  }
}

function stemOfFile(path: string): string {
  return path.replace(/(\/?__init__)?\.py[ix]?$/, "");
}
