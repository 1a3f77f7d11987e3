import type { Dependency, Resolution } from "../types.ts";
import { folderOf, foldersUp, type Linker, nearest, type Project, within } from "./linker.ts";

/** A variable's value is known only at run time, so a file is found by the part of its path after the last one. */
export function createLinker(project: Project): Linker {
  return {
    resolve(path: string, { from, form }: Dependency): Resolution {
      if (/^([/~]|\$\{?HOME\b)/.test(from)) return "external";
      const written = from.replace(/^.*[$`)}][^/]*\//s, "");
      for (const tail of form === "module" ? [`${written}.bash`, written] : [written]) {
        const target = foldersUp(folderOf(path)).map((folder) => within(folder, tail)).find(project.has) ??
          nearest(path, project.endingWith(tail.replace(/^(\.\.?\/)+/, "")));
        if (target) return [target];
      }
      // Settings and a virtual environment's `activate` are made on each machine.
      return !written.includes("$") && written === from && /\.(ba)?sh$/.test(from) ? "unresolved" : "external";
    },
  };
}
