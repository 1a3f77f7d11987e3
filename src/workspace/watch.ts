// In place, an edit is laid over whatever its file holds when the reply arrives, which may be newer than the prompt.
import { hash } from "node:crypto";
import { join } from "node:path";
import { StateError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import type { FileChange } from "./file-change.ts";
import { readSmallFile } from "./inventory.ts";
import { formatPatch, keepPatch } from "./patch.ts";

/** Notices what the user changes in the checkout after `start`. */
export class CheckoutWatch {
  /** Not stamps: our own attempts and a test's chmod change those, and an edit within the same second may not. */
  readonly #digests = new Map<string, string>();

  constructor(private readonly run: RunContext, private readonly paths: readonly string[]) {}

  start(): void {
    for (const path of this.paths) {
      const content = readSmallFile(join(this.run.repo, path));
      if (content) this.#digests.set(path, hash("sha256", content));
    }
  }

  async throwIfChanged(changes: readonly FileChange[]): Promise<void> {
    const isChanged = ({ path, before }: FileChange): boolean =>
      before !== undefined && this.#digests.has(path) && this.#digests.get(path) !== hash("sha256", before);
    const changed = changes.filter(isChanged).map(({ path }) => path);
    if (changed.length === 0) return;
    const patchPath = await keepPatch(this.run, formatPatch(this.run.repo, changes));
    throw new StateError(`${changed.join(", ")} changed during the run, so nothing was written.`, {
      hint: `Run the command again, or merge ${patchPath} by hand. It is untested, and may undo your change.`,
    });
  }
}
