// Finds how a workspace differs from the user's files at the start. It reads only files whose stamp has changed.
import { basename, join } from "node:path";
import { messageOf, StateError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { listUnignored } from "../git/repository.ts";
import { type FileChange, sameBytes } from "./file-change.ts";
import { ancestorsOf, encode, foldersAround } from "./file-step.ts";
import { BUILD_CACHE, isBytecode, isDependencyFolder, lstatOrUndefined, readSmallFile } from "./inventory.ts";
import { relocateLink } from "./relocate.ts";
import { confirm, stampOf, type StampPair } from "./stamp.ts";

/** A file's bytes, a link's target, or nothing. */
type Content = Uint8Array | string | undefined;

const MAX_CHANGED_BYTES = 100_000_000;

/** A command has left something at `path` that no patch can hold. Once that is mended, `changes` works again. */
export class UnpatchableError extends StateError {
  constructor(readonly path: string, message: string) {
    super(message, { hint: "Make that change yourself, and run the command again." });
  }
}

export class ChangedLinkError extends UnpatchableError {
  constructor(path: string) {
    super(path, `The link ${path} was made, changed or removed, which a patch of cra's cannot hold.`);
  }
}

export class ChangeTracker {
  readonly #folders: ReadonlySet<string>;

  /** `stamps` are those of the repository's own files, at the start. Only the `doubtful` may be out of date. */
  constructor(
    private readonly run: RunContext,
    private readonly root: string,
    private readonly stamps: Map<string, StampPair>,
    doubtful: readonly string[],
    private readonly originals: Map<string, Content> = new Map(),
    /** The files that were written for a model, with the path that each was renamed from. */
    private readonly origins: Map<string, string | undefined> = new Map(),
  ) {
    this.#folders = foldersAround(stamps.keys());
    // The checkout cannot vouch for these later.
    this.#remember(doubtful.filter((path) => !this.#isAsAtStart("checkout", path)));
  }

  get authored(): string[] {
    return [...this.origins.keys()];
  }

  /** Call it before these changes are written. */
  expect(changes: readonly FileChange[]): void {
    this.#remember(changes.map(({ path }) => path));
    for (const { path, renamedFrom } of changes) {
      this.origins.set(path, renamedFrom ? this.origins.get(renamedFrom) ?? renamedFrom : this.origins.get(path));
    }
  }

  forgetAuthored(): void {
    this.origins.clear();
  }

  /** Keeps the original content of these files, while the workspace still holds it. */
  #remember(paths: readonly string[]): void {
    for (const path of paths.filter((path) => this.#isAsAtStart("workspace", path))) {
      const content = readSmallFile(join(this.root, path)) ?? this.#linkAt(this.root, path);
      if (content) this.originals.set(path, content);
    }
  }

  /** For a folder that has just been copied from this one, and whose mirror has the stamps `copied`. */
  fork(root: string, copied: ReadonlyMap<string, StampPair>): ChangeTracker {
    const stampThere = (path: string): string => (this.#isAsAtStart("workspace", path) && copied.get(path)?.[1]) || "";
    const stamps = new Map([...this.stamps].map(([path, [original]]) => [path, [original, stampThere(path)] as const]));
    return new ChangeTracker(this.run, root, stamps, [...stamps.keys()], this.originals, new Map(this.origins));
  }

  /** Whether a path lies in a folder that is named like a build cache, and holds no file of the repository's. */
  isInBuildCache(path: string): boolean {
    return this.#newFoldersAround(path).some((folder) => BUILD_CACHE.test(basename(folder)));
  }

  /** No new file counts for which `isApart` holds. */
  async changes(isApart: (path: string) => boolean): Promise<FileChange[]> {
    const isByproduct = (path: string): boolean =>
      isBytecode(path) || this.isInBuildCache(path) ||
      this.#newFoldersAround(path).some((folder) => isDependencyFolder(join(this.root, folder)));
    // Git lists while we look at the stamps.
    const listing = listUnignored(this.run.repo, this.root, this.run.signal);
    const touched = [...this.stamps.keys()].filter((path) => !this.#isAsAtStart("workspace", path));
    const added = (await listing)
      .filter((path) => !this.stamps.has(path) && !isApart(path) && (this.origins.has(path) || !isByproduct(path)));
    const changes = [...touched, ...added].sort().flatMap((path) => this.#compare(path));
    const deleted = new Map(
      changes.flatMap(({ path, before, after }) => before && !after ? [[encode(before), path]] : []),
    );
    return changes.map((change) => {
      const { path, before, after } = change;
      const origin = this.origins.get(path) &&
        changes.find((other) => other.path === this.origins.get(path) && !other.after)?.path;
      const renamedFrom = !before && after && (origin ?? (deleted.size > 0 && deleted.get(encode(after))));
      return renamedFrom ? { ...change, renamedFrom } : change;
    });
  }

  #compare(path: string): FileChange[] {
    const [before, after] = [this.stamps.has(path) ? this.#original(path) : undefined, this.#read(this.root, path)];
    if (typeof before !== "string" && typeof after !== "string") {
      return sameBytes(before, after) ? [] : [{ path, before, after }];
    }
    if (before === after) return [];
    throw new ChangedLinkError(path);
  }

  #original(path: string): Content {
    if (this.originals.has(path)) return this.originals.get(path);
    const content = this.#read(this.run.repo, path);
    if (!this.#isAsAtStart("checkout", path)) {
      throw new StateError(`${path} changed in your checkout during the run, so its first content is unknown.`, {
        hint: "Run the command again.",
      });
    }
    this.originals.set(path, content);
    return content;
  }

  #read(root: string, path: string): Content {
    // A command may have put a link in the place of a folder.
    if (!ancestorsOf(path).every((folder) => lstatOrUndefined(join(root, folder))?.isDirectory)) return undefined;
    const info = lstatOrUndefined(join(root, path));
    if (!info?.isFile) return this.#linkAt(root, path);
    if (info.size > MAX_CHANGED_BYTES) throw new UnpatchableError(path, `${path} is too large for a patch of cra's.`);
    try {
      return Deno.readFileSync(join(root, path));
    } catch (cause) {
      throw new UnpatchableError(path, `${path} cannot be read: ${messageOf(cause)}`);
    }
  }

  #linkAt(root: string, path: string): string | undefined {
    return lstatOrUndefined(join(root, path))?.isSymlink ? relocateLink(root, this.run.repo, path) : undefined;
  }

  #isAsAtStart(side: "checkout" | "workspace", path: string): boolean {
    const [original, copy] = this.stamps.get(path) ?? ["", ""];
    if (side === "checkout") return original === stampOf(`${this.run.repo}/${path}`);
    const confirmed = confirm(`${this.root}/${path}`, copy);
    if (confirmed && confirmed !== copy) this.stamps.set(path, [original, confirmed]);
    return confirmed !== undefined;
  }

  #newFoldersAround(path: string): string[] {
    return ancestorsOf(path).filter((folder) => !this.#folders.has(folder));
  }
}
