import { escapeRegExp } from "../../core/text.ts";
import { detached } from "../../exec/lines.ts";
import type { Outcome, OutputReader, TestReport, TestResult } from "./runner.ts";

/** Joins a test's file, groups and title, wherever the runner has no spelling of its own. */
export const SEPARATOR: string = " > ";

export const MAX_TESTS: number = 500_000;
const MAX_DETAILS = 300;
const DETAIL_END_LINES = 60;

/** What was printed about one failure: its first and last lines. */
export class Detail {
  readonly #head: string[] = [];
  #tail: string[] = [];
  #count = 0;

  add(line: string): void {
    if (this.#count++ < DETAIL_END_LINES) this.#head.push(detached(line));
    else if (this.#tail.push(line) > 2 * DETAIL_END_LINES) this.#tail = this.#tail.slice(-DETAIL_END_LINES);
  }

  lines(): string[] {
    const cut = this.#count - this.#head.length - this.#tail.length;
    return [...this.#head, ...cut > 0 ? [`[… ${cut} lines cut …]`] : [], ...this.#tail.map(detached)];
  }
}

/** A runner explains a failure long after it has named it. */
type Entry = TestResult & { detail?: readonly string[] };

/** Collects one run's results, in bounded memory. */
export class Results {
  readonly #entries: Entry[] = [];
  readonly #failures: Entry[] = [];
  #open: { readonly entry: Entry; readonly detail: Detail } | undefined;
  #details = 0;
  #passed: number | undefined;
  #skipped = 0;
  #falsePasses = 0;

  add(name: string, outcome: Outcome, { whole = false, detail }: Partial<TestResult> = {}): void {
    if (this.#entries.length >= MAX_TESTS) return;
    const entry: Entry = { name: detached(name), outcome, whole };
    this.#entries.push(entry);
    if (outcome !== "failed") return;
    this.#failures.push(entry);
    if (detail?.length && this.#details++ < MAX_DETAILS) entry.detail = detail;
  }

  /** For a test that the runner counts as passed, whatever it really is. */
  addPass(name: string, outcome: Outcome): void {
    this.add(name, outcome);
    if (outcome !== "passed") this.#falsePasses++;
  }

  /** Sends the lines given to `note` to this failure, which is added if only its explanation names it. */
  explain(name: string, whole: boolean = false): void {
    if (!this.#failures.some((entry) => entry.name === name)) this.add(name, "failed", { whole });
    this.explainMatching((known) => known === name);
  }

  explainMatching(matches: (name: string) => boolean): void {
    this.endExplanation();
    if (this.#details >= MAX_DETAILS) return;
    const entry = this.#failures.find(({ name, detail }) => !detail && matches(name));
    this.#open = entry && { entry, detail: new Detail() };
  }

  get isExplaining(): boolean {
    return this.#open !== undefined;
  }

  note(line: string): void {
    this.#open?.detail.add(line);
  }

  endExplanation(): void {
    if (!this.#open) return;
    this.#open.entry.detail = this.#open.detail.lines();
    this.#details++;
    this.#open = undefined;
  }

  /** Takes the counts in the runner's summary, which also shows that the output is this runner's. */
  addCounts(passed: number, skipped: number = 0): void {
    this.#passed = (this.#passed ?? 0) + passed;
    this.#skipped += skipped;
  }

  /** For a runner whose `read` has nothing left to do when the output ends. */
  reader(read: OutputReader["read"]): OutputReader {
    return { read, finish: () => this.#passed === undefined ? undefined : this.report() };
  }

  report(): TestReport {
    this.endExplanation();
    const named = (wanted: Outcome): number => this.#entries.filter(({ outcome }) => outcome === wanted).length;
    return {
      tests: this.#entries,
      passed: Math.max((this.#passed ?? 0) - this.#falsePasses, named("passed")),
      skipped: Math.max(this.#skipped, named("skipped")),
    };
  }
}

/** The sum of the numbers before `words`, a regular expression's source, in a summary line. */
export function countOf(words: string, summary: string): number {
  return [...summary.matchAll(new RegExp(`(\\d+) (?:${words})`, "g"))].reduce((sum, [, count]) => sum + +count, 0);
}

/** A regular expression's source that matches any of these texts. */
export function anyOf(texts: readonly string[]): string {
  return `(${[...new Set(texts)].map(escapeRegExp).join("|")})`;
}
