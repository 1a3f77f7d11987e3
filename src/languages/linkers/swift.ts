// A Swift file sees every other of its module, and those of the modules that it imports.
import { addTo, memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, foldersUp, type Linker, nearest, type Project, within } from "./linker.ts";

/** The module of the files that no manifest claims. An Xcode project's targets are not read. */
const APPLICATION = "/";
const TARGET = /\.(?:target|executableTarget|testTarget|macro|plugin)\(\s*name:\s*"([^"]+)"/g;

export function createLinker(project: Project, paths: readonly string[]): Linker {
  const folders = new Set(paths.flatMap((path) => foldersUp(folderOf(path))));
  /** Each module's name, and the folders that go by it. */
  const modules = new Map<string, string[]>();
  for (const manifest of project.named("Package.swift")) {
    for (const [name, places] of project.config(manifest, targetsIn) ?? []) {
      const folder = places.map((place) => within(folderOf(manifest), place)).find((place) => folders.has(place));
      if (folder !== undefined) addTo(modules, name.replace(/\W/g, "_"), folder);
    }
  }
  const roots = new Set([...modules.values()].flat());
  const moduleOf = memoize((folder: string) => foldersUp(folder).find((up) => roots.has(up)) ?? APPLICATION);
  const filesOf = Map.groupBy(paths.filter((path) => !isManifest(path)), (path) => moduleOf(folderOf(path)));
  const definersIn = memoize((module: string) => {
    const definers = new Map<string, string[]>();
    for (const path of filesOf.get(module) ?? []) {
      for (const name of project.linkage(path).defines ?? []) addTo(definers, name, path);
    }
    return definers;
  });
  const usedFrom = (path: string, module: string): string[] =>
    (project.linkage(path).uses ?? []).flatMap((name) => nearest(path, definersIn(module).get(name) ?? []) ?? []);
  return {
    resolve(path: string, { from, form }: Dependency): Resolution {
      const module = nearest(path, modules.get(from) ?? []);
      // Only the project's own code is imported with `@testable`.
      return module !== undefined || form === "relative" ? usedFrom(path, module ?? APPLICATION) : "external";
    },
    implicit: (path: string): string[] => isManifest(path) ? [] : usedFrom(path, moduleOf(folderOf(path))),
  };
}

/** Each target with the folders in which it may lie. */
function targetsIn(manifest: string): [name: string, folders: string[]][] {
  // In a list of dependencies, `.target(name: "A")` only refers to one.
  const targets = [...manifest.matchAll(TARGET)].filter(({ index }) =>
    !/dependencies:\s*\[[^\]]*$/.test(manifest.slice(0, index))
  );
  return targets.map(({ 1: name, index }, at) => {
    const path = /\bpath:\s*"([^"]*)"/.exec(manifest.slice(index, targets[at + 1]?.index))?.[1];
    return [
      name,
      path === undefined ? ["Sources", "Tests", "Source", "src", "Plugins"].map((top) => `${top}/${name}`) : [path],
    ];
  });
}

function isManifest(path: string): boolean {
  return /(^|\/)Package(@[\w.-]+)?\.swift$/.test(path);
}
