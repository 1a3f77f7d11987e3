import { memoize } from "../../core/maps.ts";
import type { Dependency, Resolution } from "../types.ts";
import { folderOf, type Linker, nearest, type Project, within } from "./linker.ts";

const LOAD_PATH = /^$|(^|\/)(lib|test|spec|app\/\w+)\/$/;

export function createLinker(project: Project): Linker {
  // An autoloader finds `LineItem` in line_item.rb.
  const autoloaded = memoize((name) =>
    project.named(`${name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase()}.rb`)
      .filter((path) => project.linkage(path).defines?.some((defined) => `.${defined}`.endsWith(`.${name}`)))
  );
  return {
    resolve(path: string, { from, form }: Dependency): Resolution {
      const file = /\.(rb|rake)$/.test(from) ? from : `${from}.rb`;
      if (form === "relative" || from.startsWith(".")) {
        const target = [within(folderOf(path), file), ...form ? [] : [within("", file)]].find(project.has);
        return target ? [target] : "unresolved";
      }
      const target = nearest(path, project.endingWith(file).filter((it) => LOAD_PATH.test(it.slice(0, -file.length))));
      return target ? [target] : "external";
    },
    implicit: (path: string): string[] =>
      (project.linkage(path).uses ?? []).flatMap((name) => nearest(path, autoloaded(name)) ?? []),
  };
}
