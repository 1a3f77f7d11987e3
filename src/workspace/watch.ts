// In place, an edit is laid over whatever its file holds when the reply arrives, which may be newer than the prompt.
import { join } from "node:path";
import { StateError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { type FileChange, sameBytes } from "./file-change.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { formatPatch, keepPatch } from "./patch.ts";

/** Notices what the user changes in the checkout after `start`. */
export class CheckoutWatch {
  readonly #stamps = new Map<string, string>();
  /** Our own attempts change a file's time, so once it is edited its content is compared. */
  readonly #contents = new Map<string, Uint8Array>();

  constructor(private readonly run: RunContext, private readonly paths: readonly string[]) {}

  start(): void {
    for (const path of this.paths) this.#stamps.set(path, this.#stampOf(path));
  }

  async throwIfChanged(changes: readonly FileChange[]): Promise<void> {
    const changed = changes.filter((change) => !this.#isAsSeen(change)).map(({ path }) => path);
    if (changed.length === 0) return;
    const patchPath = await keepPatch(this.run, formatPatch(this.run.repo, changes));
    throw new StateError(`${changed.join(", ")} changed during the run, so nothing was written.`, {
      hint: `Run the command again, or merge ${patchPath} by hand. It is untested, and may undo your change.`,
    });
  }

  #isAsSeen({ path, before }: FileChange): boolean {
    if (!before || !this.#stamps.has(path)) return true;
    const content = this.#contents.get(path);
    if (content) return sameBytes(content, before);
    if (this.#stamps.get(path) !== this.#stampOf(path)) return false;
    this.#contents.set(path, before);
    return true;
  }

  #stampOf(path: string): string {
    const info = lstatOrUndefined(join(this.run.repo, path));
    return `${info?.size}:${info?.mtime?.getTime()}`;
  }
}
