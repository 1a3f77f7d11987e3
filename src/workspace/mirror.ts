// Keeps a folder equal to a list of the checkout's files. It never follows a link in the copy: a test may have made it.
import { basename, join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { throwIfInterrupted } from "../core/errors.ts";
import { isMissing } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { ancestorsOf, type FileStep, laterSecond, takeStep } from "./file-step.ts";
import { type Inventory, lstatOrUndefined } from "./inventory.ts";
import { relocateFile, relocateLink } from "./relocate.ts";

/** What a mirror remembers between runs. */
export interface MirrorState {
  /** The last modification time handed out, in milliseconds; 0 in a new copy. */
  clock: number;
  /** For each file, the stamps that the original and its copy had when they were equal. */
  readonly stamps: Map<string, readonly [original: string, copy: string]>;
}

interface PlannedFile {
  readonly stamp: string;
  readonly isDependency: boolean;
}

/** Made by tools that notice a changed source, and worth keeping for that. */
const BUILD_CACHE = /^(__pycache__|target|build|obj|_build|\.(build|gradle|cache|vite|tox|nox|mypy_cache|ruff_cache))$/;
/** Deno gives a change time in whole seconds, so a file changed this recently could change again unnoticed. */
const CLOCK_GRAIN_MS = 1_050;
const YIELD_EVERY = 1_000;

export class Mirror {
  readonly #files = new Map<string, PlannedFile>();
  readonly #folders = new Set<string>();
  readonly #kept = new Set<string>([".git"]);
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

  /** Removes what does not belong and copies what is missing or differs. Returns how many files it copied. */
  async sync(): Promise<number> {
    const inSync = new Set<string>();
    await this.#prune("", inSync);
    for (const folder of this.#folders) {
      if (!inSync.has(folder) && !this.#isKept(folder)) Deno.mkdirSync(join(this.root, folder), { recursive: true });
    }
    const stale = [...this.#files].filter(([path]) => !inSync.has(path) && !this.#isKept(path));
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

  /** Leaves alone, from now on, the dependencies and whatever is new in the copy. */
  keepAdditions(dependencies: readonly string[], folder: string = ""): void {
    for (const path of dependencies) this.#kept.add(path);
    for (const { name, isDirectory } of Deno.readDirSync(join(this.root, folder))) {
      const path = folder ? `${folder}/${name}` : name;
      if (this.#kept.has(path) || this.#files.has(path)) continue;
      if (isDirectory && this.#folders.has(path)) this.keepAdditions([], path);
      else this.#kept.add(path);
    }
  }

  /** A modification time in a later second than any before it in this copy. */
  #nextTime(): Date {
    const time = laterSecond(this.state.clock || Date.now());
    this.state.clock = time.getTime();
    return time;
  }

  #markInSync(path: string): void {
    const [planned, info] = [this.#files.get(path), lstatOrUndefined(join(this.root, path))];
    if (planned && info) this.state.stamps.set(path, [planned.stamp, stampOf(info)]);
  }

  async #planPath(path: string, isDependency: boolean): Promise<void> {
    const info = lstatOrUndefined(join(this.run.repo, path));
    if (info?.isDirectory) return await this.#planFolder(path);
    if (!info?.isFile && !info?.isSymlink) return;
    const isSettled = Date.now() - (info.ctime?.getTime() ?? 0) > CLOCK_GRAIN_MS;
    this.#files.set(path, { stamp: isSettled ? stampOf(info) : crypto.randomUUID(), isDependency });
    if (this.#isPauseDue()) await this.#pause();
  }

  async #planFolder(folder: string): Promise<void> {
    this.#folders.add(folder);
    for (const { name } of Array.from(Deno.readDirSync(join(this.run.repo, folder)))) {
      await this.#planPath(`${folder}/${name}`, true);
    }
  }

  async #prune(folder: string, inSync: Set<string>): Promise<void> {
    for (const { name, isDirectory } of Array.from(Deno.readDirSync(join(this.root, folder)))) {
      const path = folder ? `${folder}/${name}` : name;
      if (this.#kept.has(path)) continue;
      if (isDirectory && this.#folders.has(path)) {
        inSync.add(path);
        await this.#prune(path, inSync);
      } else if (!isDirectory && this.#isInSync(path)) inSync.add(path);
      else if (this.#files.has(path) || !(isDirectory ? BUILD_CACHE.test(name) : basename(folder) === "__pycache__")) {
        removeTree(join(this.root, path));
      }
      if (this.#isPauseDue()) await this.#pause();
    }
  }

  #isInSync(path: string): boolean {
    const stamps = this.state.stamps.get(path);
    if (!stamps || stamps[0] !== this.#files.get(path)?.stamp) return false;
    const info = lstatOrUndefined(join(this.root, path));
    return info !== undefined && stamps[1] === stampOf(info);
  }

  #isKept(path: string): boolean {
    return this.#kept.size > 1 && [path, ...ancestorsOf(path)].some((part) => this.#kept.has(part));
  }

  #copy(path: string, planned: PlannedFile, mtime: Date | undefined): void {
    const [original, copy] = [join(this.run.repo, path), join(this.root, path)];
    try {
      const info = Deno.lstatSync(original);
      if (info.isSymlink) Deno.symlinkSync(relocateLink(this.run.repo, this.root, path), copy);
      else {
        // A reflink where the file system has them.
        Deno.copyFileSync(original, copy);
        if (planned.isDependency) relocateFile(this.run.repo, this.root, path, info.size);
        const time = mtime ?? info.mtime ?? new Date();
        Deno.utimeSync(copy, time, time);
      }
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

function stampOf({ size, mtime, ctime, mode, ino }: Deno.FileInfo): string {
  return `${size}:${mtime?.getTime()}:${ctime?.getTime()}:${mode}:${ino}`;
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
