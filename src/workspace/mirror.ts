// Keeps a folder equal to a list of the checkout's files. It never follows a link in the copy: a test may have made it.
import { hash } from "node:crypto";
import { basename, join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { throwIfInterrupted } from "../core/errors.ts";
import { isMissing } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { isTrustedCache } from "./build-caches.ts";
import {
  ancestorsOf,
  type FileStep,
  foldersAround,
  isAtOrUnder,
  laterSecond,
  reverseStep,
  takeStep,
} from "./file-step.ts";
import { type Inventory, isDependencyFolder, lstatOrUndefined } from "./inventory.ts";
import { confirm, sealed, settled, stampOf, type StampPair } from "./stamp.ts";
import { copyEntry, ensureFolder, entriesOf, removeTree } from "./tree.ts";

/** What a mirror remembers between runs. */
export interface MirrorState {
  /** The last modification time handed out, in milliseconds; 0 in a new copy. */
  clock: number;
  /** Set once a model's shell may have filled the build caches, which then must not outlive the run. */
  wasFork?: boolean;
  /** When it was closed, if nothing had been written or run in it since its last `sync`. */
  untouchedAt?: number;
  readonly stamps: Map<string, StampPair>;
}

interface PlannedFile {
  readonly stamp: string;
  /** The same, even for a file that has only just changed. */
  readonly seen: string;
  readonly isDependency: boolean;
}

/** Which build caches stay: those of tools that track their sources, only those that track deletions too, or none. */
export type Caches = "trusted" | "files_differ" | "none";

const YIELD_EVERY = 1_000;

export class Mirror {
  #files = new Map<string, PlannedFile>();
  #folders = new Set<string>();
  #kept = new Set<string>([".git"]);
  #visited = 0;
  #unsealed: string[] = [];

  constructor(private readonly run: RunContext, private readonly root: string, private readonly state: MirrorState) {}

  /** Notes what the checkout holds now. Later changes there do not reach the copy. */
  async plan(
    { paths, extraFiles, submodules, dependencies }: Omit<Inventory, "absentPaths" | "leftOut">,
  ): Promise<void> {
    for (const path of [...paths, ...extraFiles]) await this.#planPath(path, false);
    for (const path of dependencies) {
      // A dependency folder that is itself a link is shared with others, so its content is copied.
      const isFolder = lstatOrUndefined(`${join(this.run.repo, path)}/`)?.isDirectory;
      await (isFolder ? this.#planFolder(path) : this.#planPath(path, true));
    }
    for (const path of submodules) this.#folders.add(path);
    for (const folder of foldersAround([...this.#files.keys(), ...this.#folders])) this.#folders.add(folder);
    for (const folder of this.#folders) this.#files.delete(folder);
    for (const path of this.state.stamps.keys()) if (!this.#files.has(path)) this.state.stamps.delete(path);
  }

  /** Plans these ignored folders too. */
  async planFolders(folders: readonly string[]): Promise<void> {
    await this.plan({ paths: [], extraFiles: [], submodules: [], dependencies: [...folders] });
  }

  /** The planned files that had only just changed, and so have no stamp to be known by. */
  get unsettled(): string[] {
    return [...this.#files].filter(([, { stamp, seen }]) => stamp !== seen).map(([path]) => path);
  }

  /** A digest of the planned files that git knows nothing of. */
  stateBeyond(own: ReadonlySet<string>): string {
    return hash(
      "sha256",
      JSON.stringify([...this.#files].flatMap(([path, { seen }]) => own.has(path) ? [] : [path, seen])),
    );
  }

  /** Removes what does not belong and copies what is missing or differs. Returns how many files it copied. */
  async sync(caches: Caches = "trusted"): Promise<number> {
    const inSync = new Set<string>();
    await this.#prune("", inSync, caches);
    return await this.#fill(inSync);
  }

  /** The same without a look at the copy, which must hold what the stamps say, and no file that is not planned. */
  catchUp(): Promise<number> {
    const inSync = new Set(foldersAround(this.state.stamps.keys()));
    for (const [path, { stamp }] of this.#files) {
      if (this.state.stamps.get(path)?.[0] === stamp) inSync.add(path);
      else removeTree(join(this.root, path));
    }
    return this.#fill(inSync);
  }

  async #fill(inSync: ReadonlySet<string>): Promise<number> {
    for (const folder of this.#folders) {
      if (!inSync.has(folder) && !this.isKept(folder)) Deno.mkdirSync(join(this.root, folder), { recursive: true });
    }
    const stale = [...this.#files].filter(([path]) => !inSync.has(path) && !this.isKept(path));
    // Build caches have seen other content under these names, so only a new copy may keep the original times.
    const isNew = this.state.clock === 0;
    const mtime = stale.length > 0 ? this.#nextTime() : undefined;
    for (const [path, planned] of stale) {
      this.#copy(path, planned, isNew || planned.isDependency ? undefined : mtime);
      if (this.#isPauseDue()) await this.#pause();
    }
    this.#seal();
    return stale.length;
  }

  async write(steps: readonly FileStep[]): Promise<void> {
    const mtime = this.#nextTime();
    for (const step of steps) await takeStep(this.root, step, mtime);
  }

  /** Call it before `write`. It leaves out a file that a command has changed already, which `sync` mends. */
  undoOf(steps: readonly FileStep[]): FileStep[] {
    const isAsPlanned = (path: string): boolean => !this.#files.has(path) || this.isKept(path) || this.#isInSync(path);
    return steps.filter(({ path }) => isAsPlanned(path)).map(reverseStep);
  }

  /** Makes `root` hold what this copy holds now, but for `.git`, and returns its mirror, which has the same plan. */
  async fork(root: string, state: MirrorState, isLeftBehind: (path: string) => boolean): Promise<Mirror> {
    const fork = new Mirror(this.run, root, state);
    [fork.#files, fork.#folders, fork.#kept] = [new Map(this.#files), new Set(this.#folders), new Set(this.#kept)];
    state.clock = Math.max(state.clock, this.state.clock);
    state.wasFork = true;
    const inSync = new Set<string>();
    const pending = [""];
    for (const folder of pending) {
      ensureFolder(join(root, folder));
      const litter = new Set(entriesOf(root, folder).map(({ path }) => path));
      for (const { path, isDirectory, isFile, isSymlink } of entriesOf(this.root, folder)) {
        if (path === ".git" || isLeftBehind(path) || !(isDirectory || isFile || isSymlink)) continue;
        const isThere = litter.delete(path);
        if (isDirectory) pending.push(path);
        else if (this.#copyInto(fork, path, isThere)) inSync.add(path);
        if (this.#isPauseDue()) await this.#pause();
      }
      for (const path of litter) removeTree(join(root, path));
    }
    for (const path of state.stamps.keys()) if (!inSync.has(path)) state.stamps.delete(path);
    fork.#seal();
    return fork;
  }

  /** Takes steps that bring files back to their planned content, whatever has been done to them since. */
  async restore(steps: readonly FileStep[]): Promise<void> {
    if (steps.length === 0) return;
    ensureFolder(this.root);
    for (const { path } of steps) {
      for (const folder of ancestorsOf(path).reverse()) {
        if (lstatOrUndefined(join(this.root, folder))) ensureFolder(join(this.root, folder));
      }
      removeTree(join(this.root, path));
    }
    await this.write(steps);
    for (const { path } of steps) this.#markInSync(path);
    this.#seal();
  }

  /** Leaves alone, from now on, the dependencies and whatever is new in the copy, but not what is later put beside it. */
  keepAdditions(dependencies: readonly string[], folder: string = ""): void {
    for (const path of dependencies) this.#kept.add(path);
    for (const { path, isDirectory } of entriesOf(this.root, folder)) {
      if (this.#kept.has(path) || this.#files.has(path)) continue;
      const file = join(this.root, path);
      const isWhole = !isDirectory ||
        !this.#folders.has(path) && (isDependencyFolder(file) || isTrustedCache(file, false));
      if (isWhole) this.#kept.add(path);
      else {
        this.#folders.add(path);
        this.keepAdditions([], path);
      }
    }
  }

  isKept(path: string): boolean {
    return this.#kept.size > 1 && isAtOrUnder(this.#kept, path);
  }

  /** A modification time in a later second than any before it in this copy. */
  #nextTime(): Date {
    const time = laterSecond(this.state.clock || Date.now());
    this.state.clock = time.getTime();
    return time;
  }

  #markInSync(path: string): void {
    const planned = this.#files.get(path);
    if (!planned) return;
    this.state.stamps.set(path, [planned.stamp, stampOf(join(this.root, path))]);
    if (!planned.isDependency) this.#unsealed.push(path);
  }

  /** Call it before a command may run. By then, few files are fresh enough to need a seal. */
  #seal(): void {
    for (const path of this.#unsealed.splice(0)) {
      const [original, copy] = this.state.stamps.get(path)!;
      this.state.stamps.set(path, [original, sealed(join(this.root, path), copy)]);
    }
  }

  async #planPath(path: string, isDependency: boolean): Promise<void> {
    const file = `${this.run.repo}/${path}`;
    const info = lstatOrUndefined(file);
    if (info?.isDirectory) return await this.#planFolder(path);
    if (!info?.isFile && !info?.isSymlink) return;
    const seen = stampOf(file, info);
    this.#files.set(path, { stamp: settled(seen, info), seen, isDependency });
    if (this.#isPauseDue()) await this.#pause();
  }

  async #planFolder(folder: string): Promise<void> {
    this.#folders.add(folder);
    for (const { path } of entriesOf(this.run.repo, folder)) await this.#planPath(path, true);
  }

  async #prune(folder: string, inSync: Set<string>, caches: Caches): Promise<void> {
    ensureFolder(join(this.root, folder));
    for (const { path, isDirectory } of entriesOf(this.root, folder)) {
      if (this.#kept.has(path)) continue;
      const isCache = (): boolean =>
        caches !== "none" &&
        (isDirectory
          ? isTrustedCache(join(this.root, path), caches === "files_differ")
          : basename(folder) === "__pycache__");
      if (isDirectory && this.#folders.has(path)) {
        inSync.add(path);
        await this.#prune(path, inSync, caches);
      } else if (!isDirectory && this.#isInSync(path)) inSync.add(path);
      else if (this.#files.has(path) || !isCache()) removeTree(join(this.root, path));
      if (this.#isPauseDue()) await this.#pause();
    }
  }

  /** An earlier run may have left the very same file there. Returns whether the file is as planned. */
  #copyInto(fork: Mirror, path: string, isThere: boolean): boolean {
    const isAsPlanned = this.#isInSync(path);
    if (isThere && isAsPlanned && fork.#isInSync(path)) return true;
    if (isThere) removeTree(join(fork.root, path));
    copyEntry(this.root, fork.root, path, this.#files.get(path)?.isDependency ?? true);
    if (isAsPlanned) fork.#markInSync(path);
    return isAsPlanned;
  }

  #isInSync(path: string): boolean {
    const stamps = this.state.stamps.get(path);
    if (!stamps || stamps[0] !== this.#files.get(path)?.stamp) return false;
    const confirmed = confirm(`${this.root}/${path}`, stamps[1]);
    if (confirmed && confirmed !== stamps[1]) this.state.stamps.set(path, [stamps[0], confirmed]);
    return confirmed !== undefined;
  }

  #copy(path: string, planned: PlannedFile, mtime: Date | undefined): void {
    try {
      copyEntry(this.run.repo, this.root, path, planned.isDependency, mtime);
      this.#markInSync(path);
    } catch (error) {
      if (!isMissing(error) && !(error instanceof Deno.errors.PermissionDenied)) throw error;
      if (!isMissing(error)) this.run.emit({ type: "warning", message: `${path} is unreadable, so tests lack it.` });
      this.#files.delete(path);
    }
  }

  // The synchronous calls are several times faster, so Ctrl-C gets its turn here.
  #isPauseDue(): boolean {
    return ++this.#visited % YIELD_EVERY === 0;
  }

  async #pause(): Promise<void> {
    await yieldToEvents();
    throwIfInterrupted(this.run.signal);
  }
}
