// A workspace that is a private copy of the checkout.
import { basename, join, resolve } from "node:path";
import { CraError, messageOf, StateError, UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { type Position, readPosition } from "../git/position.ts";
import { replicateRepository } from "../git/replica.ts";
import { treeState } from "../git/tree-state.ts";
import { ChangeTracker } from "./change-tracker.ts";
import type { FileChange } from "./file-change.ts";
import { ancestorsOf, type FileStep, isAtOrUnder, stepsIfUnchanged } from "./file-step.ts";
import { type Inventory, isBytecode, takeInventory } from "./inventory.ts";
import { lockCheckout } from "./journal.ts";
import { defaultHome, hasJournal } from "./leftovers.ts";
import { Mirror, type MirrorState } from "./mirror.ts";
import { OwnGit, PYTHON_HOOK } from "./own-git.ts";
import { isInside } from "./relocate.ts";
import { claimSlot, hasSlot } from "./slots.ts";
import { ensureFolder, removeTree } from "./tree.ts";
import type { Workspace, WorkspaceOptions } from "./types.ts";

/** Puts a copy's files into `root`. */
type Fill = (
  root: string,
  state: MirrorState,
  /** For how long the copy has lain untouched, if it has. */
  restMs: number,
) => Promise<{ mirror: Mirror; tracker: ChangeTracker; ownGit: OwnGit; written?: Written }>;
type Written = { readonly changes: readonly FileChange[]; readonly undo: readonly FileStep[] };

/** What lies in a cache for longer may have been thinned out by whatever cleans that. */
const LONGEST_TRUSTED_REST_MS = 3_600_000;

export async function openCopy(
  run: RunContext,
  options: WorkspaceOptions,
): Promise<{ workspace: Workspace; copied: number }> {
  const home = await prepareHome(run.repo, resolve(options.home ?? defaultHome()));
  // Files under a journal are somebody's attempt, not the user's work.
  if (hasJournal(run.repo)) (await lockCheckout(run))[Symbol.dispose]();
  const [position, inventory] = await Promise.all([
    readPosition(run.repo),
    takeInventory(run.repo, options.copyIgnored ?? [], run.signal),
  ]);
  let copied = 0;
  const workspace = await copyIn(run, home, { ...inventory, position }, async (root, state, restMs) => {
    const mirror = new Mirror(run, root, state);
    ensureFolder(root);
    removeTree(join(root, ".git"));
    // Git works while the files are compared. The slot is not given up before it has ended.
    const replicating = replicateRepository(run.repo, root);
    const replicated = replicating.catch(() => {});
    try {
      const hadFiles = state.stamps.size;
      await mirror.plan(inventory);
      const caches = state.wasFork ? "none" : state.stamps.size < hadFiles ? "files_differ" : "trusted";
      const isAsLeft = options.isFollowUp && caches === "trusted" && restMs < LONGEST_TRUSTED_REST_MS;
      copied = await (isAsLeft ? mirror.catchUp() : mirror.sync(caches));
      state.wasFork = false;
    } finally {
      await replicated;
    }
    await replicating;
    const ownGit = new OwnGit(run.repo, root);
    ownGit.save();
    const own = new Set(inventory.paths);
    const stamps = new Map([...state.stamps].filter(([path]) => own.has(path)));
    const tracker = new ChangeTracker(run, root, stamps, mirror.unsettled.filter((path) => own.has(path)));
    return { mirror, tracker, ownGit };
  });
  return { workspace, copied };
}

/** Makes a repository's first copy ahead of its first task, which then only has to bring that up to date. */
export async function prepareCopy(run: RunContext): Promise<void> {
  if (!await hasSlot(run.repo, defaultHome())) await (await openCopy(run, {})).workspace.close();
}

async function prepareHome(repo: string, home: string): Promise<string> {
  if (!isInside(repo, home)) await Deno.mkdir(home, { recursive: true, mode: 0o700 });
  const real = isInside(repo, home) ? home : await Deno.realPath(home);
  if (!isInside(repo, real)) return real;
  throw new UsageError(`The workspace would be in ${home}, from where imports could reach your own files.`, {
    hint: "Set CRA_CACHE_DIR to a folder outside the repository.",
  });
}

async function copyIn(
  run: RunContext,
  home: string,
  inventory: Inventory & { readonly position: Position },
  fill: Fill,
): Promise<Workspace> {
  const { paths, absentPaths, position, submodules, extraFiles, dependencies } = inventory;
  let { leftOut } = inventory;
  const slot = await claimSlot(run, home);
  // Some projects rely on the name of their own folder.
  const root = join(slot.folder, "copy", basename(run.repo));
  const restMs = Math.abs(Date.now() - (slot.state.untouchedAt ?? 0));
  slot.state.untouchedAt = undefined;
  let [isTouched, hasAdditions] = [false, false];
  let { mirror, tracker, ownGit, written } = await fill(root, slot.state, restMs).catch(async (error) => {
    await slot.release();
    throw error;
  });
  const foreign = new Set([".git", ...submodules, ...leftOut, ...extraFiles, ...dependencies]);
  const isApart = (path: string): boolean => isAtOrUnder(foreign, path) || mirror.isKept(path);
  const reset = async (): Promise<void> => {
    const { undo = [], changes = [] } = written ?? {};
    [written, isTouched] = [undefined, true];
    // Restored from memory first, as the user may have changed these very files since the start.
    await mirror.restore(undo);
    await mirror.sync(changes.some(({ before }) => !before) ? "files_differ" : "trusted");
    ownGit.restore();
    tracker.forgetAuthored();
    isTouched = hasAdditions;
  };
  const fillFork: Fill = async (forkRoot, state) => {
    const ours = new Set(tracker.authored.flatMap((path) => [path, ...ancestorsOf(path)]));
    // A build cache may name this copy's folder.
    const isLeftBehind = (path: string): boolean =>
      isBytecode(path) || (tracker.isInBuildCache(path) && !isApart(path) && !ours.has(path));
    const forked = await mirror.fork(forkRoot, state, isLeftBehind);
    return { mirror: forked, tracker: tracker.fork(forkRoot, state.stamps), ownGit: ownGit.forkTo(forkRoot), written };
  };
  return {
    root,
    paths,
    absentPaths,
    position,
    submodules,
    get leftOut(): readonly string[] {
      return leftOut;
    },
    pythonHook: join(root, PYTHON_HOOK),
    expectCommand: () => void (isTouched = true),
    state: async () => `${await treeState(run.repo, run.signal)} ${mirror.stateBeyond(new Set(paths))}`,
    bringIn: (folders) =>
      withAdvice(async () => {
        leftOut = leftOut.filter((path) => !folders.includes(path));
        await mirror.planFolders(folders);
        await reset();
      }),
    async write(changes: readonly FileChange[]): Promise<void> {
      if (written) await withAdvice(reset);
      const steps = await stepsIfUnchanged(root, changes);
      tracker.expect(changes);
      isTouched = true;
      written = { changes, undo: mirror.undoOf(steps) };
      if (changes.some(({ after }) => !after)) await mirror.sync("files_differ");
      await mirror.write(steps);
    },
    async amend(changes: readonly FileChange[]): Promise<void> {
      const steps = await stepsIfUnchanged(root, changes);
      tracker.expect(changes);
      isTouched = true;
      await mirror.write(steps);
    },
    reset: () => withAdvice(reset),
    changes: () => tracker.changes(isApart),
    fork: () => withAdvice(() => copyIn(run, home, inventory, fillFork)),
    keepAdditions(): void {
      isTouched = hasAdditions = true;
      mirror.keepAdditions(dependencies);
      ownGit.save();
    },
    close(): Promise<void> {
      if (!isTouched) slot.state.untouchedAt = Date.now();
      return slot.release();
    },
  };
}

export async function withAdvice<T>(work: () => Promise<T>): Promise<T> {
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
