// Files outside the tests' folders that may still be the tests' input, or what they expect.
import { posix } from "node:path";
import { isTestPath } from "../../core/path-kinds.ts";
import { isCode, languageOf } from "../../languages/registry.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import type { ReadOriginal } from "./test-scripts.ts";
import { textOf } from "./tree.ts";

const DATA = /\.(jsonl?|ya?ml|toml|[ct]sv|txt|xml|ini)$/i;
const MODULE_OF_CASES = /^(test[_-]?)?(cases|expected|expectations|fixtures|vectors|goldens?)(?=\.\w+$)/i;

/** Whether it is data, or a module named like data, that some test names and no other code does. */
export function isOnlyForTests(
  path: string,
  changes: readonly FileChange[],
  paths: readonly string[],
  read: ReadOriginal,
): boolean {
  const file = posix.basename(path);
  const name = DATA.test(file) ? file : MODULE_OF_CASES.exec(file)?.[0];
  if (!name) return false;
  const patched = new Map(changes.map((change) => [change.path, textOf(change.after)]));
  const namesIt = (other: string): boolean => (patched.get(other) ?? read(other)).includes(name);
  const code = [...new Set([...patched.keys(), ...paths])].filter((other) =>
    other !== path && isCode(languageOf(other))
  );
  return code.filter(isTestPath).some(namesIt) && !code.filter((other) => !isTestPath(other)).some(namesIt);
}
