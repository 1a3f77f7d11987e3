// A workspace that is the checkout itself, under a journal.
import { join } from "node:path";
import { StateError, UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { ChangeTracker } from "./change-tracker.ts";
import { type FileChange, sameBytes } from "./file-change.ts";
import { listSources } from "./inventory.ts";
import { lockCheckout, recordIfUnchanged, rollBack, writeProvisionally } from "./journal.ts";
import { settledStampOf, stampOf, type StampPair } from "./stamp.ts";
import type { Workspace } from "./types.ts";
import { CheckoutWatch } from "./watch.ts";

const NEEDS_COPY = { hint: "Run the command without --in-place." };

export async function openInPlace(run: RunContext): Promise<Workspace> {
  const { paths, submodules } = await listSources(run.repo, run.signal);
  const lock = await lockCheckout(run);
  const stampsOf = (file: string): StampPair => [settledStampOf(file), stampOf(file)];
  const tracker = new ChangeTracker(
    run,
    run.repo,
    new Map(paths.map((path) => [path, stampsOf(join(run.repo, path))])),
  );
  let written: readonly FileChange[] = [];
  const watch = new CheckoutWatch(run, paths);
  let isClosed = false;
  const reset = async (): Promise<void> => {
    written = [];
    const { conflicts } = await rollBack(run.repo);
    if (conflicts.length === 0) return;
    throw new StateError(conflicts.join(" "), { hint: "Look over the file, then run the command again." });
  };
  return {
    root: run.repo,
    paths,
    submodules,
    leftOut: [],
    pythonHook: undefined,
    watch,
    reset,
    async write(changes: readonly FileChange[]): Promise<void> {
      await reset();
      await watch.throwIfChanged(changes);
      tracker.remember(changes.map(({ path }) => path));
      await writeProvisionally(run.repo, await recordIfUnchanged(run, run.repo, changes));
      written = changes;
    },
    async changes(): Promise<FileChange[]> {
      const found = await tracker.changes(written, () => false);
      const stray = found.find(({ path, after }) =>
        !written.some((own) => own.path === path && sameBytes(own.after, after))
      );
      if (!stray) return found;
      throw new StateError(
        `${stray.path} changed, and in place your work cannot be told from a command's.`,
        NEEDS_COPY,
      );
    },
    fork: () => Promise.reject(new UsageError("In place there can be only one workspace.", NEEDS_COPY)),
    keepAdditions(): void {},
    async close(): Promise<void> {
      if (isClosed) return;
      isClosed = true;
      using _held = lock;
      await reset();
    },
  };
}
