import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, foldersUp, type Linker, nearest, type Project, within } from "./linker.ts";

const USUAL_ROOT = /(^|\/)(lua|src|lib|lualib|spec|tests?)\/$/;

/** `package.path` is set at run time, so a module is sought in the usual folders and in those around the file. */
export function createLinker(project: Project, paths: readonly string[]): Linker {
  const candidates = memoize((stem: string) =>
    [`${stem}.lua`, `${stem}/init.lua`].flatMap((tail) =>
      project.endingWith(tail).map((file) => ({ file, root: file.slice(0, -tail.length) }))
    )
  );
  const packages = new Set(paths.map((path) => /(?:^|\/)lua\/([^/]+)\//.exec(path)?.[1]));
  return {
    resolve(path: string, { from, form }: Dependency): Resolution {
      if (form === "file" || from.startsWith(".")) {
        const file = from.endsWith(".lua") ? from : `${from}.lua`;
        const target = foldersUp(folderOf(path)).map((folder) => within(folder, file)).find(project.has);
        return target ? [target] : from.startsWith("/") ? "external" : "unresolved";
      }
      const stem = from.replaceAll(".", "/");
      const files = candidates(stem).filter(({ file, root }) =>
        USUAL_ROOT.test(root) || (file !== path && path.startsWith(root) && !/(^|\/)lua\/./.test(root))
      );
      const target = nearest(path, files.map(({ file }) => file));
      return target ? [target] : packages.has(stem.split("/")[0]) ? "unresolved" : "external";
    },
  };
}
