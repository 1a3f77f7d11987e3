// unittest and Django take tests by dotted name: a package, a module, a class or a method.
import { basename, normalize, relative } from "node:path";
import { covers, type Operand } from "./operands.ts";
import type { Selection } from "./runner.ts";

export const TEST_PATTERN: string = "test*.py";

/** A doctest, a fixture and a module that cannot be imported have names that no loader takes. */
export function areLabels(names: readonly string[]): boolean {
  return names.every((name) => /^(?!unittest\.|__main__\.)\w+(\.\w+)+\.test\w*$/.test(name));
}

export function moduleOf(path: string, top: string = "."): string {
  return relative(top, normalize(path)).replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
}

/** Replaces `given` with the labels for what they cover of `files`. Modules are imported from the folder `top`. */
export function narrowLabels(
  files: readonly string[],
  given: readonly Operand[],
  { top, pattern, searchesPackages }: { top: string; pattern: string; searchesPackages: boolean },
): Selection | undefined {
  const labels = given.map(({ value }) => /\/|\.py$|^\.$/.test(value) ? moduleOf(value, top) : value);
  const add = files.filter((file) => file.endsWith(".py") && covers(top, file)).flatMap((file) => {
    const module = moduleOf(file, top);
    const within = labels.filter((label) => `${label}.`.startsWith(`${module}.`));
    if (within.length > 0 && basename(file) !== "__init__.py") return within;
    const isCovered = labels.length === 0 ||
      searchesPackages && labels.some((label) => /^\.*$/.test(label) || module.startsWith(`${label}.`));
    return isCovered && covers(pattern, basename(file)) && /^\w+(\.\w+)*$/.test(module) ? [module] : [];
  });
  return add.length > 0 ? { drop: given.map(({ index }) => index), add } : undefined;
}
