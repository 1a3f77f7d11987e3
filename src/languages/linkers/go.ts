import { addTo, memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, type Linker, membersOf, nearest, type Project, within } from "./linker.ts";

export function createLinker(project: Project, paths: readonly string[]): Linker {
  const folders = Map.groupBy(paths, folderOf);
  const modules = Map.groupBy(
    project.named("go.mod"),
    (path) => project.config(path, (text) => /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1]),
  );
  /** A name may have several files, one for each platform. */
  const definersIn = memoize((folder) => {
    const definers = new Map<string, string[]>();
    for (const path of folders.get(folder) ?? []) {
      for (const name of project.linkage(path).defines ?? []) addTo(definers, name, path);
    }
    return definers;
  });
  const packageFolder = (path: string, specifier: string): string | undefined => {
    for (let module = specifier; module; module = folderOf(module)) {
      const manifest = nearest(path, modules.get(module) ?? []);
      if (manifest) return within(folderOf(manifest), specifier.slice(module.length));
    }
  };
  return {
    resolve(path: string, { from, alias }: Dependency): Resolution {
      const folder = packageFolder(path, from);
      if (folder === undefined) return "external";
      const linkage = project.linkage(path);
      const names = alias === "." ? linkage.uses ?? [] : membersOf(linkage, alias);
      const definers = names.flatMap((name) => definersIn(folder).get(name) ?? []).filter(isSource);
      const targets = definers.length > 0 ? definers : folders.get(folder)?.filter(isSource) ?? [];
      return targets.length > 0 ? targets : "unresolved";
    },
    implicit(path: string): string[] {
      const { uses = [], namespace } = project.linkage(path);
      return uses.flatMap((name) => definersIn(folderOf(path)).get(name) ?? []).filter((other) =>
        project.linkage(other).namespace === namespace && (isSource(other) || !isSource(path))
      );
    },
  };
}

function isSource(path: string): boolean {
  return !path.endsWith("_test.go");
}
