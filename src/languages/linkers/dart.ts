import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, type Linker, nearest, type Project, within } from "./linker.ts";

/** What build_runner and Flutter write is often kept out of the repository. */
const GENERATED = /\.\w+\.dart$|(^|\/)(generated|gen|l10n)\//;

export function createLinker(project: Project): Linker {
  const packages = Map.groupBy(
    project.named("pubspec.yaml"),
    (path) => project.config(path, (text) => /^name:\s*["']?(\w+)/m.exec(text)?.[1]),
  );
  /** Undefined for a library outside the repository. */
  const locate = (path: string, uri: string): string | undefined => {
    const [, name, rest] = /^package:(\w+)\/(.*)/.exec(uri) ?? [];
    const manifest = name && nearest(path, packages.get(name) ?? []);
    if (manifest) return within(folderOf(manifest), `lib/${rest}`);
    return uri.includes(":") ? undefined : within(folderOf(path), uri);
  };
  /** The file that defines each name of a library, which may be one of its parts or a library that it exports. */
  const originsIn = memoize((library: string) => {
    const origins = new Map<string, string>();
    const files = new Set([library]);
    for (const file of files) {
      const { defines = [], imports = [] } = project.linkage(file);
      for (const name of defines) if (!origins.has(name)) origins.set(name, file);
      for (const { from, form } of imports) {
        const inner = (form === "reexport" || form === "module") && locate(file, from);
        if (inner) files.add(inner);
      }
    }
    return origins;
  });
  return {
    resolve(path: string, { from, names, form }: Dependency): Resolution {
      const library = locate(path, from);
      if (library === undefined) return "external";
      if (!project.has(library)) return GENERATED.test(from) ? "external" : "unresolved";
      const taken = names ?? (form === "reexport" ? [] : project.linkage(path).uses ?? []);
      const visible = form === "relative" ? taken : taken.filter((name) => !name.startsWith("_"));
      return [library, ...visible.flatMap((name) => originsIn(library).get(name) ?? [])];
    },
  };
}
