// In place, what a test command built from one attempt's files is still there for the next.
import { posix } from "node:path";
import { escapeRegExp } from "../core/text.ts";
import { addedBy } from "./patch-text.ts";
import type { Verdict } from "./types.ts";

export class Leftovers {
  readonly #created: Set<string> = new Set();

  /** Give it every verdict. A good one is doubted if its patch uses a file that only an earlier patch made. */
  doubt(verdict: Verdict): Verdict {
    const { changes, status } = verdict;
    const added = changes.map(addedBy).join("\n");
    const gone = [...this.#created].find((path) =>
      !changes.some((change) => change.path === path) &&
      new RegExp(`\\b${escapeRegExp(posix.parse(path).name)}\\b`).test(added)
    );
    for (const { path, before } of changes) if (!before) this.#created.add(path);
    if (!gone || (status !== "solved" && status !== "no_regression")) return verdict;
    const summary = `The edit seems to use ${gone}, which only an earlier attempt made. ` +
      "In place, the tests may pass on what was built from it.";
    return { ...verdict, status: "unverified", proof: "none", summary };
  }
}
