// A module is found by its name, wherever its file lies, and needs no import to be called.
import { addTo } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { type Linker, nearest, type Project } from "./linker.ts";

export function createLinker(project: Project, paths: readonly string[]): Linker {
  const definers = new Map<string, string[]>();
  for (const path of paths) for (const name of project.linkage(path).defines ?? []) addTo(definers, name, path);
  const namespaces = new Set(definers.keys().map(outerOf));
  return {
    resolve(path: string, { from }: Dependency): Resolution {
      // A nested module is known by its last name within the one around it.
      const own = project.linkage(path).defines?.some((name) => name.endsWith(`.${from}`));
      const file = nearest(path, definers.get(from) ?? []);
      if (file || own || namespaces.has(from)) return file ? [file] : [];
      // Libraries share a first name, as `Phoenix.HTML` and `Phoenix.PubSub` do.
      return outerOf(from).includes(".") && namespaces.has(outerOf(from)) ? "unresolved" : "external";
    },
    implicit: (path: string): string[] =>
      (project.linkage(path).uses ?? []).flatMap((name) => nearest(path, definers.get(name) ?? []) ?? []),
  };
}

function outerOf(module: string): string {
  return module.slice(0, Math.max(0, module.lastIndexOf(".")));
}
