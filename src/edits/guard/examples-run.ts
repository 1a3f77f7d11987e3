// Documentation is full of examples that no runner ever sees.
import { isTestName } from "../../core/path-kinds.ts";
import type { EditScope } from "../types.ts";
import { followTestCommand, type ReadOriginal } from "./test-scripts.ts";

type Scope = Pick<EditScope, "paths" | "testCommand" | "testDir">;

/** Whether the test command is known to run the examples in this file, or is not known at all. */
export function runsExamples(path: string, text: string, scope: Scope, read: ReadOriginal): boolean {
  if (path.endsWith(".rs")) return true;
  if (scope.testCommand === undefined || /\bimport doctest\b/.test(text)) return true;
  if (followTestCommand(scope, read).commands.some((command) => /doctest|sybil/i.test(command))) return true;
  return scope.paths.some((other) => {
    if (/(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/.test(other)) {
      return /--x?doctest/.test(read(other));
    }
    return other.endsWith(".py") && isTestName(other) &&
      /\b(Doc(Test|File)Suite|doctest\.test(mod|file)|Sybil)\(/.test(read(other));
  });
}
