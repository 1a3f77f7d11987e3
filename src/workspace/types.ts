import type { Move, Position } from "../git/position.ts";
import type { FileChange } from "./file-change.ts";
import type { CheckoutWatch } from "./watch.ts";

export interface WorkspaceOptions {
  /** Ignored files and folders to copy besides the usual dependency folders. */
  readonly copyIgnored?: readonly string[];
  /** Work in the checkout itself, under a journal, for projects that cannot run from a copy. */
  readonly inPlace?: boolean;
  /** A copy that a run has only just left as it found it is then not searched for changes again. */
  readonly isFollowUp?: boolean;
  /** Where copies are kept; by default in the user's cache. */
  readonly home?: string;
}

/** Where attempts run. Close it before the result is applied. */
export interface Workspace {
  /** Holds the user's files as they were at the start, but for what `write` or a command did since the last `reset`. */
  readonly root: string;
  /** The repository's files, relative and sorted, without those of submodules. */
  readonly paths: readonly string[];
  /** Files that git tracks and the checkout lacks: outside a sparse checkout, or deleted and not staged. */
  readonly absentPaths: readonly string[];
  /** Where the checkout stood at the start, and so what the result is made for. */
  readonly position: Position;
  /** Submodules and nested repositories. */
  readonly submodules: readonly string[];
  /** Ignored folders of the checkout that `root` lacks. */
  readonly leftOut: readonly string[];
  /** A folder of our own for `PYTHONPATH`, which points editable installs at the copy. */
  readonly pythonHook: string | undefined;
  /** Set in place. Once it is started, `write` refuses a file that the user has changed since. */
  readonly watch?: CheckoutWatch;
  /** Set in a copy. Call it before a command runs there. */
  expectCommand?(): void;
  /** Equal only for equal files. Undefined in place, where ignored folders count too. */
  state(): Promise<string | undefined>;
  /** Copies these folders of `leftOut` after all. */
  bringIn(folders: readonly string[]): Promise<void>;
  /** Lays changes over the original files, until the next `reset`. */
  write(changes: readonly FileChange[]): Promise<void>;
  /** Makes changes to the files as they are now, as a command would. Throws in place. */
  amend(changes: readonly FileChange[]): Promise<void>;
  /** Undoes `write`, and in a copy whatever a command did there, the caches of known build tools aside. */
  reset(): Promise<void>;
  /**
   * How the files now differ from the user's at the start, by `write` or by a command, sorted by path. Ignored files,
   * build caches, dependencies, submodules, modes and what `keepAdditions` kept are no part of it. Throws where it
   * cannot be exact: an `UnpatchableError` for a changed link or for a file that is huge or unreadable, and another
   * for a file changed both here and in the checkout, and in place.
   */
  changes(): Promise<FileChange[]>;
  /** An independent copy of this one as it is now, build caches and `.git` aside, with its own `close`. Throws in place. */
  fork(): Promise<Workspace>;
  /** Makes what a setup command has added survive every later `reset`. */
  keepAdditions(): void;
  /** May be called more than once. */
  close(): Promise<void>;
}

/** The user's files are not what the patch was made for, so nothing was written. */
export interface Conflict {
  readonly kind: "conflict";
  readonly paths: readonly string[];
}

type Moved = { readonly kind: "moved"; readonly move: Move };

export type ApplyResult =
  | { readonly kind: "applied" }
  | Conflict
  | Moved
  /** A new file would take the place of these, which git tracks and the work tree lacks. */
  | { readonly kind: "tracked"; readonly paths: readonly string[] };

/** Why the files say nothing of the result now. Its record stays. */
export type UndoObstacle =
  | Moved
  /** Git has been told to leave this file out of the work tree. */
  | { readonly kind: "skipped"; readonly path: string }
  /** The result is in this stash or on this branch. */
  | { readonly kind: "elsewhere"; readonly holder: string };

export type UndoResult =
  | { readonly kind: "undone"; readonly taskId: string; readonly files: readonly string[] }
  | { readonly kind: "nothing" }
  | UndoObstacle & { readonly taskId: string; readonly recordPath: string }
  /** `patchPath` holds the reverse patch, to apply by hand. */
  | Conflict & { readonly taskId: string; readonly patchPath: string };
