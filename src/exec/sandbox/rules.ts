// Collects a layout's rules. A later one for the same path takes the earlier one's place.
import { isWithin, linksTo, realOf, ruleAt } from "./paths.ts";
import type { Link, Rule } from "./types.ts";

type Traits = Omit<Rule, "path" | "access" | "isFolder">;

export class Rules {
  readonly #rules = new Map<string, Rule>();
  readonly #links = new Map<string, Link>();

  /** A path where nothing is needs no rule. */
  set(access: Rule["access"], paths: readonly string[], traits: Traits = {}): void {
    for (const given of paths) {
      const path = realOf(given);
      if (path === undefined) continue;
      this.#rules.set(path, { path, access, isFolder: Deno.statSync(path).isDirectory, ...traits });
      if (path === given || traits.isKey) continue;
      for (const link of linksTo(given)) this.#links.set(link.path, link);
    }
  }

  /** Makes these readable, and takes no right to write away. */
  reveal(paths: readonly string[]): void {
    for (const path of new Set(paths)) {
      const real = realOf(path);
      if (real === undefined) continue;
      const rule = this.at(real);
      if (rule?.access === "hidden" || rule?.isPrivate) this.set("read", [path]);
      else if (real !== path) { for (const link of linksTo(path)) this.#links.set(link.path, link); }
    }
  }

  /** Takes the right to write away from these and from all within them, and reveals nothing. */
  guard(paths: readonly string[]): void {
    for (const [path, rule] of this.#rules) {
      if (isHostsAndWritable(rule) && paths.some((guarded) => isWithin(guarded, path))) this.set("read", [path]);
    }
    this.set("read", paths.filter((path) => isHostsAndWritable(this.at(path))));
  }

  /** Hides these with all that was revealed within them, the user's grants aside. */
  hide(paths: readonly string[], traits: Traits): void {
    const reals = paths.flatMap((path) => realOf(path) ?? []);
    for (const [path, { isGranted }] of this.#rules) {
      if (!isGranted && reals.some((real) => isWithin(real, path))) this.#rules.delete(path);
    }
    this.set("hidden", reals.filter((real) => !this.#rules.has(real)), traits);
  }

  at(path: string): Rule | undefined {
    return ruleAt(this.all, path);
  }

  get all(): Rule[] {
    return [...this.#rules.values()].sort((a, b) => a.path.length - b.path.length);
  }

  get links(): Link[] {
    return [...this.#links.values()];
  }
}

function isHostsAndWritable(rule: Rule | undefined): boolean {
  return rule?.access === "write" && !rule.source && !rule.overlay;
}
