// Where an import leads, with the model's edits laid over the index.
import { compareText } from "../../core/text.ts";
import { readLinkages } from "../../knowledge/linkages.ts";
import { extractFacts, ParseTimeout } from "../../languages/extract.ts";
import { type Linker, Project } from "../../languages/linkers/linker.ts";
import { CODE_LANGUAGES, isCode, languageOf } from "../../languages/registry.ts";
import type { Dependency, Linkage, Resolution } from "../../languages/types.ts";
import type { Corpus } from "../search/corpus.ts";
import type { Site } from "../tool.ts";

export interface Import {
  readonly dependency: Dependency;
  /** As the module spells it. Absent where the name is that of the module itself. */
  readonly taken?: string;
}

export class Modules {
  private constructor(private readonly project: Project, private readonly linker: Linker) {}

  /** For the languages that are linked together with this one. */
  static async open(site: Site, corpus: Corpus, language: string): Promise<Modules> {
    const linkages = await readLinkages(site.run.repo);
    for (const path of site.changed) linkages.delete(path);
    for (const [path, text] of corpus.edited) linkages.set(path, await linkageOf(path, text));
    const sorted = new Map([...linkages].sort(([a], [b]) => compareText(a, b)));
    const project = new Project(site.root, sorted);
    const { linker: load } = CODE_LANGUAGES[language];
    const paths = [...sorted.keys()].filter((path) => CODE_LANGUAGES[languageOf(path)]?.linker === load);
    return new Modules(project, await (await load()).createLinker(project, paths));
  }

  linkage(path: string): Linkage {
    return this.project.linkage(path);
  }

  resolve(path: string, dependency: Dependency): Resolution {
    return this.linker.resolve(path, dependency);
  }

  filesOf(path: string, dependency: Dependency): readonly string[] {
    const resolution = this.resolve(path, dependency);
    return typeof resolution === "string" ? [] : resolution;
  }

  wildcardsOf(path: string): Dependency[] {
    return this.#imports(path).filter(({ names, alias, form }) =>
      alias === "." || (names?.includes("*") && !alias && form !== "reexport")
    );
  }

  /** The import that gives a file this name. */
  importOf(path: string, local: string): Import | undefined {
    for (const dependency of this.#imports(path)) {
      const { alias, names = [], as = names, form } = dependency;
      if (form === "reexport") continue;
      if (alias === local) return { dependency };
      // Python's `import a.b` also gives `a`.
      if (alias === dependency.from && alias.startsWith(`${local}.`)) {
        return { dependency: { from: local, alias: local } };
      }
      if (as.includes(local)) return { dependency, taken: names[as.indexOf(local)] };
    }
  }

  /** Whether a file takes this name from a library. */
  isForeign(path: string, local: string): boolean {
    const found = this.importOf(path, local);
    return found !== undefined && this.resolve(path, narrowed(found)) === "external";
  }

  /** The files from which a file can have this name, by an import or by sharing a package. */
  originsOf(path: string, local: string, member?: string): readonly string[] {
    const found = this.importOf(path, local);
    if (found) {
      return this.filesOf(path, member && !found.taken ? { ...found.dependency, names: [member] } : narrowed(found));
    }
    const imported = this.#imports(path).flatMap((dependency) => this.filesOf(path, dependency));
    return [...this.linker.implicit?.(path) ?? [], ...imported];
  }

  #imports(path: string): readonly Dependency[] {
    return this.linkage(path).imports ?? [];
  }
}

function narrowed({ dependency, taken }: Import): Dependency {
  return taken
    ? { ...dependency, names: [taken], as: [dependency.as?.[dependency.names!.indexOf(taken)] ?? taken] }
    : dependency;
}

async function linkageOf(path: string, text: string): Promise<string> {
  try {
    return isCode(languageOf(path)) ? (await extractFacts(languageOf(path), text)).linkage : "";
  } catch (error) {
    if (error instanceof ParseTimeout) return "";
    throw error;
  }
}
