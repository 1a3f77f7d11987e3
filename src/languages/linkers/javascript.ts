import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { createLocator, type Locate } from "./javascript-modules.ts";
import { type Linker, membersOf, nearest, type Project } from "./linker.ts";

export async function createLinker(project: Project, paths: readonly string[]): Promise<Linker> {
  const locate = await createLocator(project, paths);
  const originOf = memoize((file) => memoize((name) => trace(project, locate, file, name, new Set())));
  return {
    resolve(path: string, { from, names = [], alias }: Dependency): Resolution {
      const found = locate(path, from);
      if (typeof found === "string") return found;
      const taken = [...names.filter((name) => name !== "*"), ...membersOf(project.linkage(path), alias)];
      return [...found, ...taken.flatMap((name) => originOf(found[0])(name) ?? [])];
    },
    // Vue's components may be registered for a whole application, or imported by the build.
    implicit: (path: string): string[] =>
      (project.linkage(path).uses ?? []).flatMap((name) => nearest(path, componentsNamed(project, name)) ?? []),
  };
}

function componentsNamed(project: Project, name: string): string[] {
  const stems = [name, name.replace(/(?<=.)(?=[A-Z])/g, "-").toLowerCase()];
  return stems.flatMap((stem) => [...project.named(`${stem}.vue`), ...project.endingWith(`${stem}/index.vue`)])
    .filter((path) => /(^|\/)components\//.test(path));
}

/** Follows a name through barrels to the file that defines it. */
function trace(project: Project, locate: Locate, file: string, name: string, seen: Set<string>): string | undefined {
  if (seen.has(`${file} ${name}`)) return undefined;
  seen.add(`${file} ${name}`);
  const { defines, imports = [] } = project.linkage(file);
  const follow = (from: string, taken: string, isCertain: boolean): string | undefined => {
    const source = locate(file, from);
    if (typeof source === "string") return undefined;
    return trace(project, locate, source[0], taken, seen) ?? (isCertain ? source[0] : undefined);
  };
  for (const { from, names = [], as = names, alias } of imports) {
    if (as.includes(name) || alias === name) return follow(from, names[as.indexOf(name)] ?? "default", true);
  }
  if (defines?.includes(name)) return file;
  for (const { from, names = [], as = names, form } of imports) {
    const origin = form === "reexport" && as[0] === "*" && name !== "default" ? follow(from, name, false) : undefined;
    if (origin) return origin;
  }
}
