import { addTo } from "../core/maps.ts";
import { type FileLinks, NO_LINKS } from "../languages/types.ts";

/** Which files import which. */
export class DependencyGraph {
  readonly #dependents = new Map<string, string[]>();

  constructor(readonly links: ReadonlyMap<string, FileLinks>) {
    links.forEach(({ targets }, path) => targets.forEach((target) => addTo(this.#dependents, target, path)));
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
