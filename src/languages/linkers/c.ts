import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, type Linker, nearest, type Project, within } from "./linker.ts";

/** The include path is known only to the build, so a header is taken from the nearest folder that has it. */
export function createLinker(project: Project): Linker {
  const headers = memoize((specifier) => project.endingWith(specifier.replace(/^(\.\.?\/)+/, "")));
  return {
    resolve(path: string, { from, form }: Dependency): Resolution {
      const isSystem = form === "system";
      const beside = within(folderOf(path), from);
      if (!isSystem && project.has(beside)) return [beside];
      // `<string.h>` is not any file of that name.
      const candidates = isSystem && !from.includes("/")
        ? headers(from).filter((header) =>
          from.includes(".") && /^$|(^|\/)(include|inc|lib|src)$/.test(folderOf(header))
        )
        : headers(from);
      const header = nearest(path, candidates);
      return header ? [header] : isSystem ? "external" : "unresolved";
    },
  };
}
