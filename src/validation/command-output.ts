// What a command of a model's printed, within a few hundred tokens. The output of tests is distilled.
import { join } from "node:path";
import { count } from "../core/format.ts";
import { countTokens, truncateToTokens } from "../core/tokens.ts";
import { cutMiddle, detached } from "../exec/lines.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import { distillFailures } from "./distill.ts";
import { Excerpt } from "./excerpt.ts";
import { resolvePrinted } from "./frames.ts";
import type { OutputReader } from "./runners/runner.ts";
import { readTestCommand } from "./test-command.ts";

export interface TestSummary {
  /** As in `3 passed, 1 failed`. */
  readonly counts: string;
  readonly failure: string;
}

const KEPT_LINES = 400;
const MAX_LINE_CHARS = 400;
const SHARES = { head: 0.35, failure: 0.35 } as const;
const MARK_TOKENS = 30;

export class CommandOutput {
  /** Whether the command starts a test runner, and nothing else. */
  readonly runsOnlyTests: boolean;
  readonly #readers: readonly OutputReader[];
  readonly #excerpt = new Excerpt();
  readonly #head: string[] = [];
  #tail: string[] = [];
  #count = 0;

  /** `paths` are the files that may be quoted. */
  constructor(command: string, private readonly root: string, private readonly paths: readonly string[]) {
    const { runners } = readTestCommand(command, root, paths);
    this.runsOnlyTests = runners.length === 1;
    const plain = this.runsOnlyTests ? readTestCommand("", root, paths).runners : runners;
    this.#readers = plain.map((runner) => runner.createReader((path) => this.#textOf(path)));
  }

  add(line: string): void {
    for (const reader of this.#readers) reader.read(line);
    this.#excerpt.add(line);
    const kept = this.#count++ < KEPT_LINES ? this.#head : this.#tail;
    kept.push(detached(cutMiddle(line, MAX_LINE_CHARS)));
    if (this.#tail.length > 2 * KEPT_LINES) this.#tail = this.#tail.slice(-KEPT_LINES);
  }

  /** Undefined unless the output is a runner's, and its results account for the exit code. */
  tests(exitCode: number): TestSummary | undefined {
    const reports = this.#readers.flatMap((reader) => reader.finish() ?? []);
    const failed = reports.flatMap(({ tests }) => tests).filter(({ outcome }) => outcome === "failed");
    const passed = reports.reduce((sum, report) => sum + report.passed, 0);
    if (failed.length === 0 && (exitCode !== 0 || passed === 0)) return undefined;
    const { failure } = distillFailures(failed, (path, line) => this.#textOf(path)?.split("\n")[line - 1]);
    const counts = [passed > 0 && `${count(passed)} passed`, failed.length > 0 && `${count(failed.length)} failed`];
    return { counts: counts.filter(Boolean).join(", "), failure };
  }

  isWholeIn(room: number): boolean {
    const all = [...this.#head, ...this.#tail];
    return all.length === this.#count && countTokens(all.join("\n")) <= room;
  }

  /** All of it if that fits. Otherwise its start, its end, and of a failed command what looks like the failure. */
  text(room: number, hasFailed: boolean): string {
    const all = [...this.#head, ...this.#tail];
    if (this.isWholeIn(room)) return all.join("\n");
    const take = (lines: readonly string[], tokens: number): string[] =>
      truncateToTokens(lines.map((line) => `${line}\n`).join(""), tokens).split("\n").slice(0, -1);
    const free = room - MARK_TOKENS;
    const head = take(all, free * SHARES.head);
    const tailShare = 1 - SHARES.head - (hasFailed ? SHARES.failure : 0);
    const tail = take(all.slice(head.length).slice(-KEPT_LINES).reverse(), free * tailShare).reverse();
    const shown = new Set([...head, ...tail]);
    const telling = hasFailed ? this.#excerpt.failure().filter((line) => !shown.has(line)) : [];
    const cut = `[… ${count(this.#count - head.length - tail.length)} lines cut. Print less, as with grep or head …]`;
    return [...head, cut, ...take(telling, free * SHARES.failure), ...tail].join("\n");
  }

  #textOf(printed: string): string | undefined {
    const path = resolvePrinted(printed.replace(/^\.\//, ""), this.paths);
    return path && readTextIfFile(join(this.root, path));
  }
}
