import { type Linker, Project } from "./linkers/linker.ts";
import { codeLanguageOf } from "./notebook.ts";
import { CODE_LANGUAGES, type CodeLanguage } from "./registry.ts";
import { type FileLinks, NO_LINKS } from "./types.ts";

/** `files` has every indexed path, sorted, with its `linkage`. The links come in the same order. */
export async function linkFiles(root: string, files: ReadonlyMap<string, string>): Promise<Map<string, FileLinks>> {
  const project = new Project(root, files);
  const links = new Map(files.keys().map((path) => [path, NO_LINKS]));
  // What has a linkage, though its name shows no language, is a shell script.
  const linkerOf = (path: string): CodeLanguage["linker"] | undefined =>
    (CODE_LANGUAGES[codeLanguageOf(path)] ?? (files.get(path) ? CODE_LANGUAGES.bash : undefined))?.linker;
  for (const [load, paths] of Map.groupBy(files.keys(), linkerOf)) {
    if (!load) continue;
    const linker = await (await load()).createLinker(project, paths);
    for (const path of paths) links.set(path, linksOf(path, project, linker));
  }
  return links;
}

/** Whether resolution reads this file's content. Of all others it needs only the path and the `linkage`. */
export function affectsLinks(path: string): boolean {
  return /(^|\/)(([jt]sconfig[^/]*|package)\.json|go\.mod|Cargo\.toml)$|tsconfig[^/]*\/[^/]+\.json$/.test(path) ||
    /(^|\/)(Package\.swift|pubspec\.yaml|build\.zig|(svelte|vite|vue|nuxt|astro|webpack)\.config\.\w+)$/.test(path);
}

function linksOf(path: string, project: Project, linker: Linker): FileLinks {
  const targets = new Set(linker.implicit?.(path));
  const unresolved = new Set<string>();
  let resolved = 0;
  let external = 0;
  for (const dependency of project.linkage(path).imports ?? []) {
    const resolution = linker.resolve(path, dependency);
    if (resolution === "external") external++;
    else if (resolution === "unresolved") unresolved.add(dependency.from);
    else {
      resolved++;
      for (const target of resolution) targets.add(target);
    }
  }
  targets.delete(path);
  return { targets: [...targets].sort(), resolved, external, unresolved: [...unresolved] };
}
