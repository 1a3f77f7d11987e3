// A workspace that is the checkout itself, under a journal.
import { StateError, UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { readPosition } from "../git/position.ts";
import type { FileChange } from "./file-change.ts";
import { stepsIfUnchanged } from "./file-step.ts";
import { listSources } from "./inventory.ts";
import { lockCheckout, rollBack, writeProvisionally } from "./journal.ts";
import type { Workspace } from "./types.ts";
import { CheckoutWatch } from "./watch.ts";

export async function openInPlace(run: RunContext): Promise<Workspace> {
  const position = await readPosition(run.repo);
  const { paths, absentPaths, submodules } = await listSources(run.repo, run.signal);
  const watch = new CheckoutWatch(run, paths, position);
  const reset = async (): Promise<void> => {
    const { conflicts } = await rollBack(run.repo);
    if (conflicts.length === 0) return;
    throw new StateError(conflicts.join(" "), { hint: "Look over the file, then run the command again." });
  };
  const held = new AsyncDisposableStack();
  held.use(await lockCheckout(run));
  held.defer(reset);
  return {
    root: run.repo,
    paths,
    absentPaths,
    position,
    submodules,
    leftOut: [],
    pythonHook: undefined,
    watch,
    reset,
    state: () => Promise.resolve(undefined),
    bringIn: () => Promise.resolve(),
    async write(changes: readonly FileChange[]): Promise<void> {
      await reset();
      await watch.throwIfChanged(changes);
      await writeProvisionally(run, await stepsIfUnchanged(run.repo, changes));
    },
    amend: () => needsCopy("In place, only a whole attempt can be taken back."),
    changes: () => needsCopy("In place, a command's changes cannot be told from yours."),
    fork: () => needsCopy("In place there can be only one workspace."),
    keepAdditions(): void {},
    close: () => held.disposeAsync(),
  };
}

function needsCopy(reason: string): Promise<never> {
  return Promise.reject(new UsageError(reason, { hint: "Run the command without --in-place." }));
}
