// Which tests exercise which files, from three kinds of evidence: imports, names and shared commits.
import { posix } from "node:path";
import { isTestPath } from "../core/path-kinds.ts";
import type { DependencyGraph } from "./graph.ts";
import type { History } from "./history.ts";

/** What a file is named after: `cart` for `cart.py`, `test_cart.py`, `CartTest.java` and `cart/index.js`. */
export function subjectName(path: string): string {
  const file = posix.basename(path).replace(/^init\.lua$/, "index");
  // Outside the tests, `TypeSpec.kt` is a name like any other.
  const isSuite = /[a-z](Spec|Suite)\.(kt|scala|swift)$/.test(file) && isTestPath(path);
  const stem = file.replace(isSuite ? /(.)(Spec|Suite)\.\w+$/ : /(.)\..*$/, "$1");
  const name = stem.replace(/^(unit-|tests?[_-]|Test(?=[A-Z]))|([_-](tests?|spec)|(?<=[a-z])Tests?)$/g, "");
  const named = /^(__init__|index|mod|tests?)$/.test(name) ? posix.basename(posix.dirname(path)) : name;
  return named.toLowerCase().replace(/[_-]/g, "");
}

/** The tests of one file among `paths`, closest first. Each kind of evidence counts for up to one. */
export function testsOf(path: string, paths: readonly string[], graph: DependencyGraph, history: History): string[] {
  const strengths = new Map<string, number>();
  const credit = (test: string, amount: number): void => void strengths.set(test, (strengths.get(test) ?? 0) + amount);
  const name = subjectName(path);
  const tests = new Set(
    paths.filter((other) => other !== path && isTestPath(other) && !other.endsWith("/__init__.py")),
  );
  for (const test of tests) if (subjectName(test) === name) credit(test, 1);
  for (const dependent of graph.dependentsOf(path)) {
    credit(dependent, 1 / Math.sqrt(graph.dependenciesOf(dependent).length));
  }
  for (const [other, together] of history.cochanges(path)) {
    if (together > 1) credit(other, together / history.changesOf(path).length);
  }
  return [...strengths.keys()].filter((test) => tests.has(test)).sort((a, b) => strengths.get(b)! - strengths.get(a)!);
}
