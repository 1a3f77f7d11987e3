// In place, an edit is laid over whatever its file holds when the reply arrives, which may be newer than the prompt.
import { hash } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { StateError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { describeMove, moveSince, type Position, readPosition } from "../git/position.ts";
import type { FileChange } from "./file-change.ts";
import { lstatOrUndefined, readSmallFile } from "./inventory.ts";
import { formatPatch, keepPatch } from "./patch.ts";
import { stampOf } from "./stamp.ts";

const ABSENT = "absent";
const LINK = "link ";

/** Notices what the user changes in the checkout after `start`: a file's content, its being there, or the branch. */
export class CheckoutWatch {
  /** Not stamps: our own attempts and a test's chmod change those, and an edit within the same second may not. */
  #digests: Map<string, string> | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly paths: readonly string[],
    private readonly position: Position,
  ) {}

  start(): void {
    this.#digests = new Map(this.paths.map((path) => [path, this.#digestOf(path)]));
  }

  async throwIfChanged(changes: readonly FileChange[]): Promise<void> {
    const { repo } = this.run;
    const move = await moveSince(repo, this.position, await readPosition(repo));
    const changed = move ? [] : [...changes.filter((change) => this.#isStale(change)), ...this.#newLinksTo(changes)];
    if (!move && changed.length === 0) return;
    const patchPath = await keepPatch(this.run, formatPatch(repo, changes));
    const news = move
      ? `Since the run began, ${describeMove(move)}`
      : `${changed.map(({ path }) => path).join(", ")} changed during the run`;
    throw new StateError(`${news}, so nothing was written.`, {
      hint: `Run the command again, or merge ${patchPath} by hand. It is untested, and may undo your change.`,
    });
  }

  #isStale({ path, before }: FileChange): boolean {
    if (!this.#digests) return false;
    const known = this.#digests.get(path) ?? ABSENT;
    if (known.includes(":")) return known !== this.#digestOf(path);
    return known !== (before ? hash("sha256", before) : ABSENT);
  }

  /** An edit follows a link, so through one that is new it would reach a file that the model did not mean. */
  #newLinksTo(changes: readonly FileChange[]): { path: string }[] {
    const targets = new Set(changes.map(({ path }) => join(this.run.repo, path)));
    return [...this.#digests ?? []].filter(([path, known]) => {
      const file = join(this.run.repo, path);
      if (!lstatOrUndefined(file)?.isSymlink || this.#digestOf(path) === known) return false;
      try {
        return targets.has(realpathSync(file));
      } catch {
        return false;
      }
    }).map(([path]) => ({ path }));
  }

  /** A stamp, which holds colons, stands in for a file that is too large to read. */
  #digestOf(path: string): string {
    const file = join(this.run.repo, path);
    const info = lstatOrUndefined(file);
    if (info?.isSymlink) return LINK + hash("sha256", Deno.readLinkSync(file));
    const content = readSmallFile(file);
    return content ? hash("sha256", content) : info ? stampOf(file, info) : ABSENT;
  }
}
