import type { RunContext } from "../core/run-context.ts";
import { openCopy, withAdvice } from "./copy.ts";
import { openInPlace } from "./in-place.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";

/** A private copy of what the user sees, or with `inPlace` the checkout itself. */
export async function openWorkspace(run: RunContext, options: WorkspaceOptions = {}): Promise<Workspace> {
  const started = performance.now();
  const inPlace = options.inPlace ?? false;
  const { workspace, copied } = await withAdvice(async () =>
    inPlace ? { workspace: await openInPlace(run), copied: 0 } : await openCopy(run, options)
  );
  const duration_ms = Math.round(performance.now() - started);
  run.emit({ type: "workspace.opened", root: workspace.root, in_place: inPlace, files_copied: copied, duration_ms });
  return workspace;
}
