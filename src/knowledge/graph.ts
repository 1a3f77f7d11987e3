import type { FileLinks } from "../languages/types.ts";

const NO_LINKS: FileLinks = { targets: [], resolved: 0, external: 0, unresolved: [] };

/** Which files import which. */
export class DependencyGraph {
  readonly links: ReadonlyMap<string, FileLinks>;
  readonly #dependents = new Map<string, string[]>();

  constructor(links: ReadonlyMap<string, FileLinks>) {
    this.links = links;
    for (const [path, { targets }] of links) {
      for (const target of targets) {
        const dependents = this.#dependents.get(target);
        if (dependents) dependents.push(path);
        else this.#dependents.set(target, [path]);
      }
    }
  }

  linksOf(path: string): FileLinks {
    return this.links.get(path) ?? NO_LINKS;
  }

  dependenciesOf(path: string): readonly string[] {
    return this.linksOf(path).targets;
  }

  dependentsOf(path: string): readonly string[] {
    return this.#dependents.get(path) ?? [];
  }
}
