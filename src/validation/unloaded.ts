// Test files that did not load before the edit. Nobody has seen their tests, so loading alone proves little.
import { join } from "node:path";
import { readTextIfFile } from "../workspace/inventory.ts";
import type { Check } from "./checks.ts";
import { hasUnnamedPasses } from "./compare.ts";
import type { Suite } from "./suite.ts";

const SKIPS = /skip|xfail|expectedFailure|pending|todo|assum|@(Ignore|Disabled)|\bx(it|describe)\b/i;

export class UnloadedFiles {
  constructor(private readonly suite: Suite, private readonly root: string) {}

  /** Whether the test may lie behind the failure `name`: so it may wherever the file is not known. */
  mayHold(name: string, words: readonly string[]): boolean {
    const file = this.suite.runs.fileOf(name);
    return !file || words.every((word) => `${name} ${file} ${this.#textOf(file)}`.includes(word));
  }

  /** False where the file now loads, but none of its tests passes, or the code under them skips some. */
  ranThrough(name: string, check: Check): boolean {
    const { baseline, runs } = this.suite;
    const file = baseline.tests.get(name)?.whole ? runs.fileOf(name) : undefined;
    if (!file) return true;
    const fresh = [...check.tests.values()].filter((test) => !baseline.tests.has(test.name));
    const count = (wanted: string): { here: number; elsewhere: number } => {
      const files = fresh.filter(({ outcome }) => outcome === wanted).map((test) => runs.fileOf(test.name) ?? file);
      const here = files.filter((other) => other === file).length;
      return { here, elsewhere: files.length - here };
    };
    if (!hasUnnamedPasses(check) && !check.tests.has(name) && count("passed").here === 0) return false;
    const skipped = count("skipped");
    const mayHaveSkips = skipped.here > 0 || check.skipped - baseline.skipped > skipped.elsewhere;
    const ranHere = !hasUnnamedPasses(check) && skipped.here === 0;
    return ranHere || !mayHaveSkips || SKIPS.test(this.#textOf(file));
  }

  #textOf(file: string): string {
    return readTextIfFile(join(this.root, file)) ?? "";
  }
}
