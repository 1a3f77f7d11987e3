import { basename, join, resolve } from "node:path";
import { CraError, messageOf, StateError, UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { replicateRepository } from "../git/replica.ts";
import type { FileChange } from "./file-change.ts";
import { recordChanges, reverseStep, type StepRecord } from "./file-step.ts";
import { type Inventory, listSources, takeInventory } from "./inventory.ts";
import { findConflicts, lockCheckout, rollBack, writeProvisionally } from "./journal.ts";
import { Mirror } from "./mirror.ts";
import { isInside, pythonHookSource } from "./relocate.ts";
import { claimSlot, type Slot } from "./slots.ts";
import { defaultHome, hasJournal } from "./leftovers.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";
import { CheckoutWatch } from "./watch.ts";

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

async function openCopy(run: RunContext, options: WorkspaceOptions): Promise<{ workspace: Workspace; copied: number }> {
  const home = await prepareHome(run.repo, resolve(options.home ?? defaultHome()));
  // Files under a journal are somebody's attempt, not the user's work.
  if (hasJournal(run.repo)) (await lockCheckout(run))[Symbol.dispose]();
  const inventory = await takeInventory(run.repo, options.copyIgnored ?? [], run.signal);
  const slot = await claimSlot(run, home);
  try {
    const workspace = new Copy(run, slot, inventory);
    return { workspace, copied: await workspace.fill() };
  } catch (error) {
    await slot.release();
    throw error;
  }
}

async function prepareHome(repo: string, home: string): Promise<string> {
  if (!isInside(repo, home)) await Deno.mkdir(home, { recursive: true, mode: 0o700 });
  const real = isInside(repo, home) ? home : await Deno.realPath(home);
  if (!isInside(repo, real)) return real;
  throw new UsageError(`The workspace would be in ${home}, from where imports could reach your own files.`, {
    hint: "Set CRA_CACHE_DIR to a folder outside the repository.",
  });
}

class Copy implements Workspace {
  readonly root: string;
  readonly paths: readonly string[];
  readonly submodules: readonly string[];
  readonly leftOut: readonly string[];
  readonly pythonHook: string;
  readonly #mirror: Mirror;
  #written: StepRecord | undefined;
  #isClosed = false;

  constructor(private readonly run: RunContext, private readonly slot: Slot, private readonly inventory: Inventory) {
    // Some projects rely on the name of their own folder.
    this.root = join(slot.folder, "copy", basename(run.repo));
    // Out of the project's way, yet within what a test wrapper mounts.
    this.pythonHook = join(this.root, ".git", "cra-python");
    this.paths = inventory.paths;
    this.submodules = inventory.submodules;
    this.leftOut = inventory.leftOut;
    this.#mirror = new Mirror(run, this.root, slot.state);
  }

  async fill(): Promise<number> {
    await Deno.mkdir(this.root, { recursive: true });
    await this.#mirror.plan(this.inventory);
    const copied = await this.#mirror.sync();
    await replicateRepository(this.run.repo, this.root);
    await Deno.mkdir(this.pythonHook);
    await Deno.writeTextFile(join(this.pythonHook, "sitecustomize.py"), pythonHookSource(this.run.repo, this.root));
    return copied;
  }

  async write(changes: readonly FileChange[]): Promise<void> {
    if (this.#written) await this.reset();
    this.#written = await recordIfUnchanged(this.run, this.root, changes);
    await this.#mirror.write(this.#written.steps);
  }

  reset(): Promise<void> {
    return withAdvice(async () => {
      const steps = this.#written?.steps ?? [];
      this.#written = undefined;
      // Restored from memory first, as the user may have changed these very files since the start.
      await this.#mirror.restore(steps.map(reverseStep));
      await this.#mirror.sync();
    });
  }

  keepAdditions(): void {
    this.#mirror.keepAdditions(this.inventory.dependencies);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.slot.release();
  }
}

async function openInPlace(run: RunContext): Promise<Workspace> {
  const { paths, submodules } = await listSources(run.repo, run.signal);
  const lock = await lockCheckout(run);
  const watch = new CheckoutWatch(run, paths);
  let isClosed = false;
  const reset = async (): Promise<void> => {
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
      await writeProvisionally(run.repo, await recordIfUnchanged(run, run.repo, changes));
    },
    keepAdditions(): void {},
    async close(): Promise<void> {
      if (isClosed) return;
      isClosed = true;
      using _held = lock;
      await reset();
    },
  };
}

async function recordIfUnchanged(run: RunContext, root: string, changes: readonly FileChange[]): Promise<StepRecord> {
  const record = await recordChanges(root, run.taskId, changes);
  const conflicts = await findConflicts(root, record);
  if (conflicts.length === 0) return record;
  throw new StateError(`${conflicts.join(", ")} changed after the edit was made.`, { hint: "Run the command again." });
}

async function withAdvice<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof CraError) throw cause;
    throw new StateError(`Could not prepare the workspace: ${messageOf(cause)}`, {
      cause,
      hint: "Check free disk space and permissions, or set CRA_CACHE_DIR to another folder.",
    });
  }
}
