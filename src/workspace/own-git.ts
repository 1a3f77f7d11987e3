// A copy's own `.git`. Code in the copy can write there, so we never run git on it, and a reset puts it back.
import { join } from "node:path";
import { sameBytes } from "./file-change.ts";
import { lstatOrUndefined, readSmallFile } from "./inventory.ts";
import { pythonHookSource } from "./relocate.ts";
import { ensureFolder, entriesOf, removeTree } from "./tree.ts";

/** Without content, a file is too large to be kept, and is left as it is. */
type Entry = "folder" | { readonly content: Uint8Array | undefined; readonly mode: number | undefined };

/** Out of the project's way, yet within what a test wrapper mounts. */
export const PYTHON_HOOK: string = ".git/cra-python";
/** Where a test run marks the lines that it reaches. It is made before the reset that precedes that run. */
const MARKS = /^\.git\/cra[\da-f]{8}$/;

export class OwnGit {
  /** Each folder comes before what it holds. */
  #saved = new Map<string, Entry>();

  constructor(private readonly repo: string, private readonly root: string) {}

  /** Takes what is there now for the state to return to. */
  save(): void {
    if (!lstatOrUndefined(join(this.root, ".git"))?.isDirectory) return this.restore();
    const saved = new Map<string, Entry>([[".git", "folder"]]);
    for (const [folder, entry] of saved) {
      for (const { path, isDirectory, isFile } of entry === "folder" ? entriesOf(this.root, folder) : []) {
        const file = join(this.root, path);
        if (path === PYTHON_HOOK || MARKS.test(path)) continue;
        if (isDirectory) saved.set(path, "folder");
        else if (isFile) {
          saved.set(path, { content: readSmallFile(file), mode: lstatOrUndefined(file)?.mode ?? undefined });
        }
      }
    }
    this.#adopt(saved);
  }

  /** Gives another copy the saved state. */
  forkTo(root: string): OwnGit {
    const fork = new OwnGit(this.repo, root);
    removeTree(join(root, ".git"));
    fork.#adopt(this.#saved);
    return fork;
  }

  restore(): void {
    for (const [path, entry] of this.#saved) {
      const file = join(this.root, path);
      if (entry === "folder") {
        ensureFolder(file);
        for (const { path: inner, isDirectory } of entriesOf(this.root, path)) {
          if (!this.#saved.has(inner) && !(isDirectory && MARKS.test(inner))) removeTree(join(this.root, inner));
        }
      } else if (entry.content && !sameBytes(readSmallFile(file), entry.content)) {
        removeTree(file);
        Deno.writeFileSync(file, entry.content, { createNew: true, mode: entry.mode && entry.mode & 0o777 });
      }
    }
  }

  #adopt(saved: ReadonlyMap<string, Entry>): void {
    const content = new TextEncoder().encode(pythonHookSource(this.repo, this.root));
    this.#saved = new Map(saved).set(PYTHON_HOOK, "folder")
      .set(`${PYTHON_HOOK}/sitecustomize.py`, { content, mode: undefined });
    this.restore();
  }
}
