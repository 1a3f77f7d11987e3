// Finds how a workspace differs from the user's files at the start. It reads only files whose stamp has changed.
import { basename, join } from "node:path";
import { StateError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { listUnignored } from "../git/repository.ts";
import { type FileChange, sameBytes } from "./file-change.ts";
import { ancestorsOf, encode } from "./file-step.ts";
import { BUILD_CACHE, isBytecode, isDependencyFolder, lstatOrUndefined, readSmallFile } from "./inventory.ts";
import { relocateLink } from "./relocate.ts";
import { stampOf, type StampPair } from "./stamp.ts";

/** A file's bytes, a link's target, or nothing. */
type Content = Uint8Array | string | undefined;

export class ChangeTracker {
  readonly #folders: ReadonlySet<string>;

  /** `stamps` are those of the repository's own files, at the start. */
  constructor(
    private readonly run: RunContext,
    private readonly root: string,
    private readonly stamps: ReadonlyMap<string, StampPair>,
    private readonly originals: Map<string, Content> = new Map(),
  ) {
    this.#folders = new Set([...stamps.keys()].flatMap(ancestorsOf));
    // The checkout cannot vouch for these later.
    this.remember([...stamps.keys()].filter((path) => !this.#isAsAtStart("checkout", path)));
  }

  /** Keeps the original content of these files, while the workspace still holds it. */
  remember(paths: readonly string[]): void {
    for (const path of paths.filter((path) => this.#isAsAtStart("workspace", path))) {
      const content = readSmallFile(join(this.root, path)) ?? this.#linkAt(this.root, path);
      if (content) this.originals.set(path, content);
    }
  }

  /** For a folder that has just been copied from this one. */
  fork(root: string): ChangeTracker {
    const stampThere = (path: string): string => this.#isAsAtStart("workspace", path) ? stampOf(join(root, path)) : "";
    const stamps = new Map([...this.stamps].map(([path, [original]]) => [path, [original, stampThere(path)] as const]));
    return new ChangeTracker(this.run, root, stamps, this.originals);
  }

  /** Whether a path lies in a folder that is named like a build cache, and holds no file of the repository's. */
  isInBuildCache(path: string): boolean {
    return this.#newFoldersAround(path).some((folder) => BUILD_CACHE.test(basename(folder)));
  }

  /** `written` is what `write` has laid there. No new file counts for which `isApart` holds. */
  async changes(written: readonly FileChange[], isApart: (path: string) => boolean): Promise<FileChange[]> {
    const writes = new Map(written.map((change) => [change.path, change]));
    const isByproduct = (path: string): boolean =>
      isBytecode(path) || this.isInBuildCache(path) ||
      this.#newFoldersAround(path).some((folder) => isDependencyFolder(join(this.root, folder)));
    const added = (await listUnignored(this.run.repo, this.root, this.run.signal))
      .filter((path) => !this.stamps.has(path) && !isApart(path) && (writes.has(path) || !isByproduct(path)));
    const touched = [...this.stamps.keys()].filter((path) => !this.#isAsAtStart("workspace", path));
    const changes = [...touched, ...added].sort().flatMap((path) => this.#compare(path));
    const deleted = new Map(
      changes.flatMap(({ path, before, after }) => before && !after ? [[encode(before), path]] : []),
    );
    return changes.map((change) => {
      const { path, before, after } = change;
      const renamedFrom = !before && after && (writes.get(path)?.renamedFrom ?? deleted.get(encode(after)));
      return renamedFrom ? { ...change, renamedFrom } : change;
    });
  }

  #compare(path: string): FileChange[] {
    const [before, after] = [this.stamps.has(path) ? this.#original(path) : undefined, this.#read(this.root, path)];
    if (typeof before !== "string" && typeof after !== "string") {
      return sameBytes(before, after) ? [] : [{ path, before, after }];
    }
    if (before === after) return [];
    throw new StateError(`The link ${path} was made, changed or removed, which a patch of cra's cannot hold.`);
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
    return lstatOrUndefined(join(root, path))?.isFile ? Deno.readFileSync(join(root, path)) : this.#linkAt(root, path);
  }

  #linkAt(root: string, path: string): string | undefined {
    return lstatOrUndefined(join(root, path))?.isSymlink ? relocateLink(root, this.run.repo, path) : undefined;
  }

  #isAsAtStart(side: "checkout" | "workspace", path: string): boolean {
    const [original, copy] = this.stamps.get(path) ?? [];
    return side === "checkout"
      ? original === stampOf(join(this.run.repo, path))
      : copy === stampOf(join(this.root, path));
  }

  #newFoldersAround(path: string): string[] {
    return ancestorsOf(path).filter((folder) => !this.#folders.has(folder));
  }
}
