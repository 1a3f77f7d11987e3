import { addTo } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, type Linker, membersOf, nearest, type Project, within } from "./linker.ts";

export function createLinker(project: Project): Linker {
  const modules = new Map<string, string[]>();
  for (const script of project.named("build.zig")) {
    for (const [name, file] of project.config(script, modulesIn) ?? []) {
      addTo(modules, name, within(folderOf(script), file));
    }
  }
  const locate = (path: string, from: string): string | undefined =>
    /\.(zig|zon)$/.test(from) ? within(folderOf(path), from) : nearest(path, modules.get(from) ?? []);
  /** A module's root mostly names what other files define: `pub const Cart = @import("cart.zig").Cart`. */
  const originOf = (file: string, name: string): string[] => {
    const passed = project.linkage(file).imports?.find(({ alias, names, as = names }) => (alias ?? as?.[0]) === name);
    const origin = passed && locate(file, passed.from);
    return origin && project.has(origin) ? [origin] : [];
  };
  return {
    resolve(path: string, { from, names = [], alias }: Dependency): Resolution {
      const file = locate(path, from);
      if (file === undefined) return "external";
      if (!project.has(file)) return "unresolved";
      return [file, ...[...names, ...membersOf(project.linkage(path), alias)].flatMap((name) => originOf(file, name))];
    },
  };
}

const MODULE = /(?:const (\w+) = )?\w+\.(?:addModule\(\s*"([^"]+)"|createModule\()[^;]*?"([^"]+\.zig)"/g;
const IMPORT = /(?:addImport\(\s*|\.name = )"([^"]+)",\s*(?:\.module = )?(\w+)/g;

/** The names under which a build script offers files. */
function modulesIn(script: string): [name: string, file: string][] {
  const made = [...script.matchAll(MODULE)];
  const files = new Map(made.map(([, variable, , file]) => [variable, file]));
  const names = [
    ...made.map(([, , name, file]) => [name, file]),
    ...[...script.matchAll(IMPORT)].map(([, name, variable]) => [name, files.get(variable)]),
  ];
  return names.flatMap(([name, file]) => name && file ? [[name, file] as [string, string]] : []);
}
