import { join, relative, resolve } from "node:path";
import { isSecretPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { lstatOrUndefined } from "../workspace/inventory.ts";

/** The index reports the secrets that it meets, but it never meets an ignored one. */
export function warnOfNamedSecrets(run: RunContext, task: string): void {
  const words = new Set(task.match(/[\p{L}\w./-]*\w/gu)?.map((word) => relative(run.repo, resolve(run.repo, word))));
  const named = [...words].filter((path) => isSecretPath(path) && lstatOrUndefined(join(run.repo, path)));
  if (named.length === 0) return;
  const message = `Withheld from the model, though the task names it: ${named.join(", ")}. It may hold secrets.`;
  run.emit({ type: "warning", message });
}
