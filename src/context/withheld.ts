import { join, relative, resolve } from "node:path";
import { isSecretPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { lstatOrUndefined } from "../workspace/inventory.ts";

/** The index reports the secrets that it meets, but it never meets an ignored one. */
export function warnOfNamedSecrets(run: RunContext, task: string): void {
  const words = new Set(task.match(/[\p{L}\w./-]*\w/gu)?.map((word) => relative(run.repo, resolve(run.repo, word))));
  const isWithheld = (path: string): boolean => run.gate?.isWithheld(path) ?? isSecretPath(path);
  const named = [...words].filter((path) =>
    isWithheld(path) && lstatOrUndefined(join(run.repo, path))?.isDirectory === false
  );
  if (named.length === 0) return;
  const why = named.every(isSecretPath) ? "It may hold secrets." : "It is in .craignore, or may hold secrets.";
  const message = `Withheld from the model, though the task names it: ${named.join(", ")}. ${why}`;
  run.emit({ type: "warning", message });
}
