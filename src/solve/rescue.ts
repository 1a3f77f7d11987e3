import type { RunContext } from "../core/run-context.ts";
import { keepPatch } from "../workspace/patch.ts";

/** Keeps the patch of a run that an error is about to end, says where, and throws that error. */
export async function rescuePatch(run: RunContext, patch: string | undefined, error: unknown): Promise<never> {
  const path = patch && await keepPatch(run, patch).catch(() => undefined);
  if (path) run.emit({ type: "warning", message: `The best patch so far is kept in ${path}` });
  throw error;
}
