// The copy that an agent works in, and how it differs from the user's files.
import { compareText } from "../core/text.ts";
import type { Draft } from "../edits/draft.ts";
import { mergeChanges } from "../edits/merge-changes.ts";
import { editOutcome } from "../edits/outcome.ts";
import type { EditOutcome, EditScope } from "../edits/types.ts";
import type { Executor } from "../exec/executor.ts";
import { git } from "../git/run.ts";
import { UnpatchableError } from "../workspace/change-tracker.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Ground, ReadSite } from "./read-site.ts";
import { type Ran, Shell, type ShellSettings } from "./shell.ts";
import type { EditableSite } from "./tool.ts";

export interface Origin extends Pick<Ground, "run" | "isWithheld" | "knowledge">, ShellSettings {
  /** That of the untouched workspace. */
  readonly scope: EditScope;
  fork(): Promise<Workspace>;
  executorIn(fork: Workspace): Executor;
}

export interface Executed extends Ran {
  /** What this command alone changed. */
  readonly changes: readonly FileChange[];
  readonly problem?: string;
}

type Opened = { readonly fork: Workspace; readonly shell: Shell };

/** It reads the untouched workspace until the first edit or command, which need not wait for the copying. */
export class WorkingCopy extends ReadSite implements EditableSite, AsyncDisposable {
  /** What the edits did not take literally. */
  readonly notes: Set<string> = new Set();
  /** The files that a tool has written, as against a command. */
  readonly written: Set<string> = new Set();
  readonly commands: Set<string> = new Set();
  wasDeniedTestEdit: boolean = false;
  readonly #visible: readonly string[];
  readonly #withheld: readonly string[];
  #changes: readonly FileChange[] = [];
  #problem: string | undefined;
  #opening: Promise<Opened> | undefined;

  constructor(private readonly origin: Origin) {
    super({ ...origin, root: origin.scope.root, paths: origin.scope.paths });
    const visible = new Set(this.#visible = this.paths);
    this.#withheld = origin.scope.paths.filter((path) => !visible.has(path));
  }

  /** Against the user's files, sorted by path. The same array until something changes. */
  get changes(): readonly FileChange[] {
    return this.#changes;
  }

  /** Set while the copy holds something that no patch can. */
  get problem(): string | undefined {
    return this.#problem;
  }

  /** Makes the copy, if that has not been done. */
  open(): Promise<Opened> {
    return this.#opening ??= this.#fork().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
  }

  /** Resolves once the workspace that it is copied from may be used again. */
  async settle(): Promise<void> {
    await this.#opening?.catch(() => {});
  }

  isKnownWhole(path: string): boolean {
    return this.wasReadWhole(path) || this.#changes.some((change) => change.path === path && !change.before);
  }

  async edit(work: (draft: Draft) => Promise<void>): Promise<EditOutcome> {
    const { fork } = await this.open();
    const paths = [...this.paths, ...this.#withheld];
    const scope = { ...this.origin.scope, root: fork.root, paths, earlierChanges: this.#changes };
    const outcome = await editOutcome(scope, async (draft) => void await work(draft));
    this.wasDeniedTestEdit ||= outcome.kind === "rejected" && outcome.editsTests === true;
    if (outcome.kind !== "changes") return outcome;
    await fork.amend(outcome.changes);
    for (const { path } of outcome.changes) this.written.add(path);
    for (const note of outcome.notes) this.notes.add(note);
    this.#take(mergeChanges(this.#changes, outcome.changes));
    return outcome;
  }

  async execute(command: string): Promise<Executed> {
    const { shell } = await this.open();
    this.commands.add(command);
    const ran = await shell.execute(command, { visible: this.paths, withheld: this.#withheld });
    return { ...ran, changes: await this.refresh(), problem: this.#problem };
  }

  /** Looks at the files anew, and returns what has changed since the last time. */
  async refresh(): Promise<FileChange[]> {
    const earlier = this.#changes;
    try {
      const current = await (await this.#opening)?.fork.changes() ?? [];
      this.#problem = undefined;
      const undone = earlier.map(({ path, before, after }) => ({ path, before: after, after: before }));
      const news = mergeChanges(undone, current);
      if (news.length > 0) this.#take(current);
      return news;
    } catch (error) {
      if (!(error instanceof UnpatchableError)) throw error;
      this.#problem = `${error.message} Remove it, or put back what was there.`;
      return [];
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (await this.#opening?.catch(() => undefined))?.fork.close();
  }

  async #fork(): Promise<Opened> {
    const { run, origin } = this;
    const fork = await origin.fork();
    try {
      const shell = new Shell(run, fork.root, origin.executorIn(fork), origin);
      if (await git(run.repo, ["--no-optional-locks", "status", "--porcelain", "--untracked-files=normal"])) {
        await shell.commitAll();
      }
      this.root = fork.root;
      return { fork, shell };
    } catch (error) {
      await fork.close();
      throw error;
    }
  }

  #take(changes: readonly FileChange[]): void {
    this.#changes = changes;
    this.changed = new Set(changes.map(({ path }) => path));
    const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
    const created = changes.filter(({ path, before }) => !before && !this.isWithheld(path)).map(({ path }) => path);
    this.paths = [...this.#visible.filter((path) => !deleted.has(path)), ...created].sort(compareText);
  }
}
