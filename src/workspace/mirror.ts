// Keeps a folder equal to a list of the checkout's files. It never follows a link in the copy: a test may have made it.
import { hash } from "node:crypto";
import { basename, join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { throwIfInterrupted } from "../core/errors.ts";
import { isMissing } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { isTrustedCache } from "./build-caches.ts";
import { ancestorsOf, type FileStep, isAtOrUnder, laterSecond, reverseStep, takeStep } from "./file-step.ts";
import { type Inventory, isDependencyFolder, lstatOrUndefined } from "./inventory.ts";
import { relocateFile, relocateLink } from "./relocate.ts";
import { settledStampOf, stampOf, type StampPair } from "./stamp.ts";

/** What a mirror remembers between runs. */
export interface MirrorState {
  /** The last modification time handed out, in milliseconds; 0 in a new copy. */
  clock: number;
  readonly stamps: Map<string, StampPair>;
}

interface PlannedFile {
  readonly stamp: string;
  /** The same, even for a file that has only just changed. */
  readonly seen: string;
  readonly isDependency: boolean;
}

const YIELD_EVERY = 1_000;

export class Mirror {
  #files = new Map<string, PlannedFile>();
  #folders = new Set<string>();
  #kept = new Set<string>([".git"]);
  #visited = 0;

  constructor(private readonly run: RunContext, private readonly root: string, private readonly state: MirrorState) {}

  /** Notes what the checkout holds now. Later changes there do not reach the copy. */
  async plan({ paths, extraFiles, submodules, dependencies }: Inventory): Promise<void> {
    for (const path of [...paths, ...extraFiles]) await this.#planPath(path, false);
    for (const path of dependencies) {
      // A dependency folder that is itself a link is shared with others, so its content is copied.
      const isFolder = lstatOrUndefined(`${join(this.run.repo, path)}/`)?.isDirectory;
      await (isFolder ? this.#planFolder(path) : this.#planPath(path, true));
    }
    for (const path of submodules) this.#folders.add(path);
    for (const path of [...this.#files.keys(), ...this.#folders]) {
      for (const folder of ancestorsOf(path)) this.#folders.add(folder);
    }
    for (const folder of this.#folders) this.#files.delete(folder);
    for (const path of this.state.stamps.keys()) if (!this.#files.has(path)) this.state.stamps.delete(path);
  }

  /** Plans these ignored folders too. */
  async planFolders(folders: readonly string[]): Promise<void> {
    await this.plan({ paths: [], extraFiles: [], submodules: [], dependencies: [...folders], leftOut: [] });
  }

  /** A digest of the planned files that git knows nothing of. */
  stateBeyond(own: ReadonlySet<string>): string {
    return hash(
      "sha256",
      JSON.stringify([...this.#files].flatMap(([path, { seen }]) => own.has(path) ? [] : [path, seen])),
    );
  }

  /**
   * Removes what does not belong and copies what is missing or differs. Returns how many files it copied.
   * `filesDiffer` says that the next run has other source files than the last.
   */
  async sync(filesDiffer: boolean = false): Promise<number> {
    const inSync = new Set<string>();
    await this.#prune("", inSync, filesDiffer);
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

  /** Fills `root` with what this copy holds now, and returns its mirror, which has the same plan. */
  async fork(root: string, state: MirrorState, isLeftBehind: (path: string) => boolean): Promise<Mirror> {
    const fork = new Mirror(this.run, root, state);
    [fork.#files, fork.#folders, fork.#kept] = [new Map(this.#files), new Set(this.#folders), new Set(this.#kept)];
    removeTree(root);
    state.stamps.clear();
    state.clock = this.state.clock;
    const pending = [""];
    for (const folder of pending) {
      Deno.mkdirSync(join(root, folder), { recursive: true });
      for (const { path, isDirectory, isFile, isSymlink } of entriesOf(this.root, folder)) {
        if (isLeftBehind(path)) continue;
        if (isDirectory) pending.push(path);
        else if (isFile || isSymlink) copyEntry(this.root, root, path, true);
        if (this.#isInSync(path)) fork.#markInSync(path);
        if (this.#isPauseDue()) await this.#pause();
      }
    }
    return fork;
  }

  /** Takes steps that bring files back to their planned content, whatever has been done to them since. */
  async restore(steps: readonly FileStep[]): Promise<void> {
    if (steps.length === 0) return;
    for (const { path } of steps) {
      for (const folder of ancestorsOf(path).reverse()) {
        if (!lstatOrUndefined(join(this.root, folder))?.isDirectory) removeTree(join(this.root, folder));
      }
      removeTree(join(this.root, path));
    }
    await this.write(steps);
    for (const { path } of steps) this.#markInSync(path);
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
    if (planned) this.state.stamps.set(path, [planned.stamp, stampOf(join(this.root, path))]);
  }

  async #planPath(path: string, isDependency: boolean): Promise<void> {
    const file = join(this.run.repo, path);
    const info = lstatOrUndefined(file);
    if (info?.isDirectory) return await this.#planFolder(path);
    if (!info?.isFile && !info?.isSymlink) return;
    this.#files.set(path, { stamp: settledStampOf(file, info), seen: stampOf(file, info), isDependency });
    if (this.#isPauseDue()) await this.#pause();
  }

  async #planFolder(folder: string): Promise<void> {
    this.#folders.add(folder);
    for (const { path } of entriesOf(this.run.repo, folder)) await this.#planPath(path, true);
  }

  async #prune(folder: string, inSync: Set<string>, filesDiffer: boolean): Promise<void> {
    for (const { path, isDirectory } of entriesOf(this.root, folder)) {
      if (this.#kept.has(path)) continue;
      const isCache = (): boolean =>
        isDirectory ? isTrustedCache(join(this.root, path), filesDiffer) : basename(folder) === "__pycache__";
      if (isDirectory && this.#folders.has(path)) {
        inSync.add(path);
        await this.#prune(path, inSync, filesDiffer);
      } else if (!isDirectory && this.#isInSync(path)) inSync.add(path);
      else if (this.#files.has(path) || !isCache()) removeTree(join(this.root, path));
      if (this.#isPauseDue()) await this.#pause();
    }
  }

  #isInSync(path: string): boolean {
    const stamps = this.state.stamps.get(path);
    if (!stamps || stamps[0] !== this.#files.get(path)?.stamp) return false;
    return stamps[1] === stampOf(join(this.root, path));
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

function entriesOf(root: string, folder: string): (Deno.DirEntry & { path: string })[] {
  const prefix = folder && `${folder}/`;
  return Array.from(Deno.readDirSync(join(root, folder)), (entry) => ({ ...entry, path: prefix + entry.name }));
}

function copyEntry(from: string, to: string, path: string, mayNameFolders: boolean, mtime?: Date): void {
  const [original, copy] = [join(from, path), join(to, path)];
  const info = Deno.lstatSync(original);
  if (info.isSymlink) return Deno.symlinkSync(relocateLink(from, to, path), copy);
  // A reflink where the file system has them.
  Deno.copyFileSync(original, copy);
  if (mayNameFolders) relocateFile(from, to, path, info.size);
  const time = mtime ?? info.mtime ?? new Date();
  Deno.utimeSync(copy, time, time);
}

/** Removes read-only folders too, and unlinks links without entering them. */
export function removeTree(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (isMissing(error)) return;
    if (!Deno.lstatSync(path).isDirectory) throw error;
    Deno.chmodSync(path, 0o700);
    for (const { name } of Array.from(Deno.readDirSync(path))) removeTree(join(path, name));
    Deno.removeSync(path);
  }
}
