// The verdict where no test tells the edit from the code before it: what counts is whether the tests ran it.
import { posix } from "node:path";
import { escapeRegExp } from "../core/text.ts";
import { asksForInertEdit } from "../edits/guard/inert-requests.ts";
import { isCode, languageOf } from "../languages/registry.ts";
import { breakOnPurpose } from "./break-on-purpose.ts";
import { type Check, failuresOf } from "./checks.ts";
import { newFailures } from "./compare.ts";
import { type LineEvidence, watchLines } from "./lines/watch.ts";
import type { DraftVerdict, Patch } from "./patch.ts";
import type { Suite } from "./suite.ts";
import { listed } from "./targets.ts";
import type { Changes, FileLines } from "./types.ts";

export interface WatchedRun {
  readonly check: Check;
  readonly lines?: LineEvidence;
}

const MAX_NAMED_FILES = 4;
const MAX_NAMED_RANGES = 6;

export class Execution {
  constructor(
    private readonly suite: Suite,
    private readonly root: string,
    private readonly task: string,
    private readonly isInPlace: boolean,
  ) {}

  /** Runs the whole suite, and notes which changed lines it reaches. */
  async runWatched({ changes, code, isInert }: Patch): Promise<WatchedRun> {
    const { runs, baseline } = this.suite;
    if (code.length === 0 || isInert) return { check: await runs.all({ purpose: "suite", changes }) };
    using watch = await watchLines(this.root, changes, code, this.isInPlace);
    const probed = await runs.all({ purpose: "suite", changes: watch.changes, onLine: (line) => watch.hear(line) });
    const lines = await watch.read();
    const failures = newFailures(baseline, probed);
    if (!watch.altersCode || (failures.length === 0 && probed.passed >= baseline.passed)) {
      return { check: probed, lines };
    }
    // No failure is put down to the edit that may come from its probes.
    const check = await runs.all({ purpose: "suite", changes });
    const wasStopped = lines.unreached.length > 0 && failures.some(({ whole }) => whole);
    return { check, lines: wasStopped ? { ...lines, reached: [], unreached: [] } : lines };
  }

  async verdictOn(patch: Patch, { check, lines }: WatchedRun): Promise<DraftVerdict> {
    if (patch.isInert) return unexecutable("The edit changes only comments or spacing, which cannot be executed");
    if (patch.code.length === 0) return await this.#withoutCode(patch.tests, check);
    const { reached, unreached, notExecutable, unknown } = lines ?? (await this.runWatched(patch)).lines!;
    if (unreached.length > 0) {
      return { status: "unverified", summary: `No test reaches ${describeLines(unreached)}.`, unreached };
    }
    const crashing = newlyFailingIn(reached, this.suite.baseline, check);
    if (crashing.length > 0) {
      return {
        status: "unverified",
        summary: `${listed(crashing)} failed before, and now fails in the changed lines.`,
      };
    }
    if (reached.length > 0) {
      const summary = "The tests run the changed lines, and none that passed fails.";
      return { status: "no_regression", summary, proof: "lines_run", unwatched: unknown };
    }
    const opaque = patch.code.filter(({ path }) => !notExecutable.includes(path));
    if (opaque.length > 0) return await this.#byBreaking(opaque, patch.changes, check, "files_used");
    const what = `The edit changes only documents or comments (${notExecutable.join(", ")}), which cannot be executed`;
    const isAsked = asksForInertEdit(this.task) || notExecutable.some((path) => this.#names(path));
    return isAsked ? unexecutable(what) : { status: "unverified", summary: `${what}, and the task asks for more.` };
  }

  /** An example in a document counts as a test, though the test command may never run it. */
  async #withoutCode(tests: Changes, check: Check): Promise<DraftVerdict> {
    const verdict = await this.#byBreaking(tests, [], check, "tests_only");
    const paths = tests.map(({ path }) => path);
    const isAsked = paths.every((path) => /\.(md|rst|adoc)$/i.test(path)) &&
      (asksForInertEdit(this.task) || paths.some((path) => this.#names(path)));
    return verdict.status === "unverified" && isAsked
      ? unexecutable(`The edit changes only documents (${paths.join(", ")}), whose examples the tests do not run`)
      : verdict;
  }

  /** Whether the task names this document. A source file's name says nothing of its comments. */
  #names(path: string): boolean {
    const stem = escapeRegExp(/([^/.]+)[^/]*$/.exec(path)?.[1] ?? path);
    const isStandard = /^(readme|change|history|news|licen[cs]e|contributing|authors)/i.test(stem);
    const mention = `\\b${stem}${isStandard ? "\\b" : "(\\.\\w| (page|guide|doc|section|tutorial))"}`;
    return !isCode(languageOf(path)) && new RegExp(mention, "i").test(this.task);
  }

  /** For files whose lines cannot be watched: the tests use them if they fail once the files are broken. */
  async #byBreaking(
    files: Changes,
    all: Changes,
    check: Check,
    proof: "files_used" | "tests_only",
  ): Promise<DraftVerdict> {
    // A new test that passes without the edit vouches for nothing, so it stays out of this run.
    const rest = all.filter(({ path, before }) => before && !files.some((file) => file.path === path));
    const changes = [...files.map(breakOnPurpose), ...rest];
    const paths = files.map(({ path }) => path);
    const selection = (proof === "tests_only" && this.suite.runs.inFiles(paths)) || this.suite.runs.all;
    const probe = await selection({ purpose: "broken_on_purpose", changes, timedBy: check });
    if (newFailures(check, probe).some(({ whole }) => !probe.timedOut || !whole)) {
      const summary = "The tests execute the edited files, and none that passed fails.";
      return { status: "no_regression", summary, proof, unwatched: proof === "files_used" ? paths : [] };
    }
    const summary = probe.timedOut
      ? "The run that shows whether a test executes the edited files timed out."
      : "No test executes the edited files: they can be broken unnoticed.";
    return { status: "unverified", summary };
  }
}

/** Tests that failed anyway, so that a changed line which they reach and die in breaks nothing by name. */
function newlyFailingIn(reached: readonly FileLines[], before: Check, after: Check): string[] {
  const places = reached.map(({ path, lines }) =>
    new RegExp(`${escapeRegExp(posix.basename(path))}(:|", line )(${lines.join("|")})\\b`)
  );
  const wordsOf = (detail: readonly string[] = []): string => detail.join("\n").replace(/\d+/g, "");
  return failuresOf(after).filter(({ name, detail = [] }) =>
    detail.some((line) => places.some((place) => place.test(line))) &&
    wordsOf(detail) !== wordsOf(before.tests.get(name)?.detail)
  ).map(({ name }) => name);
}

function unexecutable(what: string): DraftVerdict {
  return { status: "no_regression", summary: `${what}; no test that passed fails.`, proof: "nothing_to_run" };
}

/** As in `shop/cart.py:7-9,12`. */
export function describeLines(files: readonly FileLines[]): string {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ path, lines }) => {
    const all = new Set(lines);
    const ranges = lines.filter((line) => !all.has(line - 1)).map((start) => {
      let end = start;
      while (all.has(end + 1)) end++;
      return end > start ? `${start}-${end}` : `${start}`;
    });
    return `${path}:${ranges.slice(0, MAX_NAMED_RANGES).join(",")}${ranges.length > MAX_NAMED_RANGES ? ",…" : ""}`;
  });
  return `${named.join(", ")}${files.length > named.length ? ` and ${files.length - named.length} more` : ""}`;
}
