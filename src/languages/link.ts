import { compareText } from "../core/text.ts";
import { type CreateLinker, type Linker, Project } from "./linkers/linker.ts";
import { CODE_LANGUAGES, isCode, languageOf } from "./registry.ts";
import { type FileLinks, type LinkInput, NO_LINKS } from "./types.ts";

/** The links of every file of the input, in its order. */
export async function linkFiles(input: LinkInput): Promise<Map<string, FileLinks>> {
  const project = new Project(input);
  const links = new Map(input.files.keys().map((path) => [path, NO_LINKS]));
  const byLinker = new Map<CreateLinker, string[]>();
  for (const [language, paths] of Map.groupBy(input.files.keys(), languageOf)) {
    if (!isCode(language)) continue;
    const { createLinker } = await CODE_LANGUAGES[language].linker();
    byLinker.set(createLinker, byLinker.get(createLinker)?.concat(paths).sort(compareText) ?? paths);
  }
  for (const [createLinker, paths] of byLinker) {
    const linker = await createLinker(project, paths);
    for (const path of paths) links.set(path, linksOf(path, project, linker));
  }
  return links;
}

/** Whether resolution reads this file's content. Of all others it needs only the path and the `linkage`. */
export function affectsLinks(path: string): boolean {
  return /(^|\/)(([jt]sconfig[^/]*|package)\.json|go\.mod|Cargo\.toml)$|tsconfig[^/]*\/[^/]+\.json$/.test(path);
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
