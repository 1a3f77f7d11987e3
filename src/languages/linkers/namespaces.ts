// Java, Kotlin, Scala, C# and PHP: a name is found by the namespace that its file declares, wherever that file lies.
import { addTo } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, foldersUp, type Linker, nearest, type Project, within } from "./linker.ts";

const ANDROID_GENERATED = /\.(R|BuildConfig)(\.|$)/;

export function createLinker(project: Project, paths: readonly string[]): Linker {
  /** Namespace, then name, then the files that define it. */
  const namespaces = new Map<string, Map<string, string[]>>();
  for (const path of paths) {
    for (const qualified of [...project.linkage(path).defines ?? [], ...facadeOf(project, path)]) {
      const [namespace, name] = split(qualified);
      if (!namespaces.has(namespace)) namespaces.set(namespace, new Map());
      addTo(namespaces.get(namespace)!, name, path);
    }
  }
  const globalUsings = new Set(
    paths.flatMap((path) => project.linkage(path).imports?.filter(({ form }) => form === "global") ?? [])
      .map(({ from }) => from),
  );
  const definers = (path: string, namespace: string, name: string): readonly string[] => {
    const files = namespaces.get(namespace)?.get(name) ?? [];
    // In C# several files are the parts of one class; elsewhere they are rivals in different modules.
    return files.length < 2 || isCSharp(path) ? files : [nearest(path, files)!];
  };
  const usedFrom = (path: string, namespace: string): string[] =>
    namespaces.has(namespace)
      ? project.linkage(path).uses?.flatMap((name) => definers(path, namespace, name)) ?? []
      : [];
  const find = (path: string, qualified: string, base: string = ""): readonly string[] | undefined => {
    // A nested type or a static member lives in the file of its outermost type.
    for (let [namespace, name] = split(qualified); name; [namespace, name] = split(namespace)) {
      if (namespace.length < base.length) break;
      const files = namespace || !qualified.includes(".") ? definers(path, namespace, name) : [];
      if (files.length > 0) return files;
    }
    return namespaces.has(qualified) ? usedFrom(path, qualified) : undefined;
  };
  return {
    resolve(path: string, { from, names, form }: Dependency): Resolution {
      if (form === "file") return included(project, path, from);
      const qualified = from.replace(/^\\/, "").replaceAll("\\", ".");
      // In Scala a path may start in any package around the file.
      for (const base of isScala(path) ? enclosing(project.linkage(path).namespace ?? "") : [""]) {
        const files = find(path, base ? `${base}.${qualified}` : qualified, base);
        if (files) return files;
      }
      if (path.endsWith(".kt") && ANDROID_GENERATED.test(qualified)) return "external";
      const [namespace] = split(qualified);
      return names?.[0] !== "*" && namespace && namespaces.has(namespace) ? "unresolved" : "external";
    },
    implicit(path: string): string[] {
      const { namespace = "", imports = [] } = project.linkage(path);
      const visible = isCSharp(path)
        ? [...enclosing(namespace), ...globalUsings]
        : isScala(path)
        ? enclosing(namespace).filter((outer) => outer || !namespace)
        : [namespace];
      const imported = new Set(imports.flatMap(({ names }) => names ?? []));
      const uses = project.linkage(path).uses?.filter((name) => !imported.has(name)) ?? [];
      return visible.flatMap((namespace) => uses.flatMap((name) => definers(path, namespace, name)));
    },
  };
}

/** Java reaches the functions of `Money.kt` as members of `MoneyKt`. */
function facadeOf(project: Project, path: string): string[] {
  const stem = path.endsWith(".kt") && /(\w+)\.kt$/.exec(path)?.[1];
  return stem ? [[project.linkage(path).namespace, `${stem}Kt`].filter(Boolean).join(".")] : [];
}

/** A namespace and those around it, ending with "". */
function enclosing(namespace: string): string[] {
  return foldersUp(namespace.replaceAll(".", "/")).map((outer) => outer.replaceAll("/", "."));
}

function included(project: Project, path: string, file: string): Resolution {
  const target = foldersUp(folderOf(path)).map((folder) => within(folder, file)).find(project.has);
  return target ? [target] : /(^|\/)vendor\//.test(file) ? "external" : "unresolved";
}

function split(qualified: string): [namespace: string, name: string] {
  const dot = qualified.lastIndexOf(".");
  return [qualified.slice(0, Math.max(0, dot)), qualified.slice(dot + 1)];
}

function isCSharp(path: string): boolean {
  return /\.csx?$/.test(path);
}

function isScala(path: string): boolean {
  return /\.(scala|sc)$/.test(path);
}
