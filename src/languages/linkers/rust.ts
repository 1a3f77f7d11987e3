import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import type { Linker, Project } from "./linker.ts";
import { type Module, ModuleTree } from "./rust-modules.ts";

export function createLinker(project: Project, paths: readonly string[]): Linker {
  return new RustLinker(project, new ModuleTree(project, paths));
}

/** Where a path leads. */
interface Place {
  /** The file that defines it, or the last one of the repository on the way there. */
  readonly file: string;
  /** Absent for anything but a module of the repository. */
  readonly module?: Module;
  /** The file whose `use` led here. */
  readonly via?: string;
  /** Whether `file` takes it from outside the repository. */
  readonly isForeign?: boolean;
}

type Outcome = Place | "external" | "unresolved";

class RustLinker implements Linker {
  readonly #placesIn = memoize((_: Module) => new Map<string, Place | undefined>());

  constructor(private readonly project: Project, private readonly tree: ModuleTree) {}

  resolve(path: string, dependency: Dependency): Resolution {
    const module = this.tree.moduleAt(path, dependency.scope);
    if (dependency.form === "module") {
      const file = this.tree.fileOf(module, dependency);
      return file ? [file] : "unresolved";
    }
    const outcomes = dependency.names!.map((name) => this.#walk(module, segmentsOf(dependency.from, name)));
    return outcomes.some((outcome) => typeof outcome !== "string")
      ? outcomes.flatMap(filesOf)
      : outcomes[0] as Resolution;
  }

  implicit(path: string): string[] {
    const module = this.tree.moduleAt(path, undefined);
    // A path's scope is not recorded, and `super` mostly comes from a file's own tests.
    const paths = this.project.linkage(path).uses?.filter((used) => !used.startsWith("super::")) ?? [];
    return paths.flatMap((used) => filesOf(this.#walk(module, used.split("::"))));
  }

  #walk(from: Module, [first, ...rest]: readonly string[]): Outcome {
    let place = this.#start(from, first);
    if (!place || place.isForeign) return "external";
    for (const [index, name] of rest.entries()) {
      const module: Module | undefined = place.module;
      if (!module) break;
      const next: Place | undefined = name === "super" ? placeOf(module.parent) : this.#lookUp(module, name);
      // The last name may be one that a macro defines.
      if (!next) return index === rest.length - 1 ? { file: place.file } : "unresolved";
      place = next;
    }
    return place;
  }

  #start(from: Module, name: string): Place | undefined {
    if (name === "self" || name === "super") return placeOf(name === "self" ? from : from.parent);
    if (name === "std" || name === "core" || name === "alloc") return undefined;
    let root = from;
    while (root.parent) root = root.parent;
    if (name === "crate") return placeOf(root);
    return placeOf(from.children.get(name) ?? this.tree.crates.get(name)) ?? this.#lookUp(from, name) ??
      (this.tree.startsPathsAtRoot(root.file) ? this.#lookUp(root, name) : undefined);
  }

  #lookUp(module: Module, name: string): Place | undefined {
    const known = this.#placesIn(module);
    if (!known.has(name)) {
      // Globs may import each other.
      known.set(name, undefined);
      known.set(name, this.#search(module, name));
    }
    return known.get(name);
  }

  #search(module: Module, name: string): Place | undefined {
    const { file, scope, children } = module;
    if (children.has(name)) return placeOf(children.get(name));
    const qualified = scope ? `${scope}.${name}` : name;
    const { defines, inlineModules } = this.#namesIn(file);
    if (inlineModules.has(qualified)) return placeOf(this.tree.inline(module, name));
    if (defines.has(qualified)) return { file };
    const uses = this.project.linkage(file).imports?.filter((it) => it.names && (it.scope ?? "") === scope) ?? [];
    for (const { from, names = [], as = names } of uses) {
      if (!as.includes(name)) continue;
      const outcome = this.#walk(module, segmentsOf(from, names[as.indexOf(name)]));
      return typeof outcome === "string" ? { file, isForeign: true } : { ...outcome, via: file };
    }
    for (const { from, names } of uses) {
      const source = names?.includes("*") ? this.#walk(module, from.split("::")) : "external";
      const place = typeof source !== "string" && source.module && this.#lookUp(source.module, name);
      if (place) return { ...place, via: file };
    }
  }

  readonly #namesIn = memoize((file: string): { defines: Set<string>; inlineModules: Set<string> } => {
    const { defines = [], imports = [] } = this.project.linkage(file);
    const scopes = [
      ...defines.map((name) => name.replace(/\.?[^.]*$/, "")),
      ...imports.map(({ scope }) => scope ?? ""),
    ];
    return { defines: new Set(defines), inlineModules: new Set(scopes) };
  });
}

function segmentsOf(from: string, name: string): string[] {
  return name === "self" || name === "*" ? from.split("::") : [...from.split("::"), name];
}

function placeOf(module: Module | undefined): Place | undefined {
  return module && { file: module.file, module };
}

function filesOf(outcome: Outcome): string[] {
  return typeof outcome === "string" ? [] : outcome.via ? [outcome.file, outcome.via] : [outcome.file];
}
