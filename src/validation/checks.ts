// Runs one command on one state of the workspace, and reads what it printed.
import { join } from "node:path";
import type { RunContext } from "../core/run-context.ts";
import type { CheckPurpose } from "../core/validation-events.ts";
import { type Policy, shellQuote, type Variables } from "../exec/executor.ts";
import { splitIntoLines } from "../exec/lines.ts";
import { stop } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { createRedactor } from "../exec/secrets.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import { relativeTo } from "../workspace/relocate.ts";
import type { Workspace } from "../workspace/types.ts";
import { RunSandbox } from "./confinement.ts";
import { Excerpt } from "./excerpt.ts";
import { LiveOutput } from "./live-output.ts";
import { watchReports } from "./runners/junit.ts";
import type { Runner, TestReport, TestResult } from "./runners/runner.ts";
import type { Changes, ValidatorOptions } from "./types.ts";

/** A result under a name that is unique in its check. */
export interface CheckedTest extends TestResult {
  /** As the runner spelt it; absent where the result stands for the command. */
  readonly reportedName?: string;
  /** What its failure shows of the sandbox. */
  readonly denials?: readonly Denial[];
}

export interface Check {
  readonly code: number;
  readonly timedOut: boolean;
  readonly durationMs: number;
  readonly limitMs: number;
  /** False where only the exit code is known. */
  readonly recognised: boolean;
  /** Set where it timed out, or failed and no test accounts for that. It is among `tests` too. */
  readonly commandFailure?: CheckedTest;
  readonly tests: ReadonlyMap<string, CheckedTest>;
  readonly passed: number;
  readonly skipped: number;
  /** Set where every runner showed that it names its passes, so that a later run without names has ended early. */
  readonly namesAll?: boolean;
  /** Set where only some tests were selected. */
  readonly isPartial?: boolean;
  /** What the output shows of the sandbox. */
  readonly denials?: readonly Denial[];
  /** Set where it ran with more than the policy gives. */
  readonly hadNeeds?: boolean;
  readonly output: string;
}

export interface CheckRequest {
  readonly purpose: CheckPurpose;
  readonly command: string;
  /** Where it runs, if not in the workspace's top folder. */
  readonly folder?: string;
  readonly changes?: Changes;
  /** Absent for a command that runs no tests. */
  readonly runners?: readonly Runner[];
  readonly timeoutMs?: number;
  /** Confined by default. */
  readonly policy?: Policy;
  readonly variables?: Variables;
  readonly onLine?: (line: string) => void;
}

/** What a `commandFailure` is called among the names of tests. */
const COMMAND_NAME = "the command as a whole";

const DEFAULT_TIMEOUT_SECONDS = 600;
/** A line repeated more often than this is only counted. */
const MAX_REPEATS = 100;

export class Checker {
  readonly redact: (line: string) => string;
  readonly #timeoutMs: number;
  readonly box: RunSandbox;
  #isDirty = false;

  constructor(private readonly run: RunContext, private readonly workspace: Workspace, options: ValidatorOptions) {
    const env = options.env ?? Deno.env.toObject();
    this.box = new RunSandbox(run, workspace, options);
    this.redact = createRedactor(run.repo, [".env", ...workspace.paths, ...workspace.leftOut], env, run.gate);
    this.#timeoutMs = (options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  }

  async check(request: CheckRequest): Promise<Check> {
    const { purpose, command, changes = [] } = request;
    // Tests are compared by name, so every run's output must be redacted alike.
    await this.run.gate?.open();
    await this.resetIfUsed();
    this.#isDirty = true;
    if (changes.length > 0) await this.workspace.write(changes);
    const check_id = crypto.randomUUID();
    this.run.emit({ type: "check.started", check_id, purpose, command: this.redact(command) });
    const check = await this.#execute(check_id, {
      ...request,
      // Part of the command, so that it holds inside a wrapper too.
      command: request.folder ? `cd ./${shellQuote(request.folder)} || exit 127\n${command}` : command,
    });
    this.run.emit({
      type: "check.completed",
      check_id,
      purpose,
      exit_code: check.code,
      timed_out: check.timedOut,
      passed: check.passed,
      failed: failuresOf(check).length,
      output: check.output,
      duration_ms: check.durationMs,
    });
    if (changes.length > 0) this.box.sandbox.record.note(check.denials ?? []);
    return check;
  }

  /** Resets the workspace, if anything has run there since the last time. */
  async resetIfUsed(): Promise<void> {
    if (this.#isDirty) await this.workspace.reset();
    this.#isDirty = false;
  }

  async #execute(check_id: string, request: CheckRequest): Promise<Check> {
    const { command, runners, variables, policy = { confined: true }, timeoutMs: timeout = this.#timeoutMs } = request;
    const { root, paths } = this.workspace;
    const clean = (line: string): string => this.redact(relativeTo(root, line));
    const readReports = runners && watchReports(root, paths, { command, folder: request.folder }, clean);
    const readers = (runners ?? []).map((runner) =>
      runner.createReader((path) => readTextIfFile(join(root, request.folder ?? "", path)))
    );
    const excerpt = new Excerpt();
    using live = new LiveOutput((text) => this.run.emit({ type: "check.output", check_id, text }));
    let [previous, repeats] = ["", 0];
    const lines = splitIntoLines(clean, (line) => {
      [previous, repeats] = [line, line === previous ? repeats + 1 : 0];
      request.onLine?.(line);
      excerpt.add(line);
      live.add(line);
      if (repeats < MAX_REPEATS) { for (const reader of readers) reader.read(line); }
    });
    const started = performance.now();
    const { signal } = this.run;
    let denials: readonly Denial[] = [];
    let denialsIn = (_lines: readonly string[]): Denial[] => [];
    const { code, timedOut } = await this.box.executor.run(command, {
      policy,
      variables,
      timeout,
      signal,
      onOutput: lines.write,
      onDenials: (found, findIn) => {
        denials = this.box.withoutDismissed(found);
        denialsIn = (lines) => this.box.withoutDismissed(findIn(lines));
      },
    });
    lines.end();
    const printed = readers.flatMap((reader) => reader.finish() ?? []);
    const reports = printed.length > 0 ? printed : [readReports?.() ?? []].flat();
    const tests = byName(reports);
    const isExplained = [...tests.values()].some(({ outcome }) => outcome === "failed") ||
      (reports.length > 0 && tests.size === 0 && runners?.some(({ noTestsExitCode }) => noTestsExitCode === code));
    const all = [...denials, ...markDenied(tests, denialsIn)];
    const limit = denials.find((denial) => denial.kind === "limit");
    let commandFailure: CheckedTest | undefined;
    if (timedOut || (limit && limit.limit !== "file_mb") || (code !== 0 && !isExplained)) {
      const ending = timedOut ? `Stopped after ${timeout / 1000} s without finishing.` : `Exit code ${code}.`;
      const detail = [...excerpt.failure(), limit ? `${stop(limit)}.` : ending];
      const own = denialsIn(detail);
      commandFailure = {
        name: COMMAND_NAME,
        outcome: "failed",
        whole: true,
        detail,
        ...own.length > 0 && { denials: own },
      };
      tests.set(COMMAND_NAME, commandFailure);
    }
    const passed = reports.reduce((sum, report) => sum + report.passed, 0);
    const skipped = reports.reduce((sum, report) => sum + (report.skipped ?? 0), 0);
    const durationMs = Math.round(performance.now() - started);
    const recognised = reports.length > 0;
    const namesAll = recognised && reports.every((report) => report.namesAll);
    const results = {
      recognised,
      namesAll,
      commandFailure,
      tests,
      passed,
      skipped,
      ...all.length > 0 && { denials: all },
    };
    return { code, timedOut, durationMs, limitMs: timeout, ...results, output: excerpt.text() };
  }
}

export function failuresOf(check: Check): CheckedTest[] {
  return [...check.tests.values()].filter(({ outcome }) => outcome === "failed");
}

/** Whether `name` stands for the command in this check. */
export function isCommand(name: string, { tests, commandFailure }: Check): boolean {
  return commandFailure !== undefined && tests.get(name) === commandFailure;
}

/** Gives each failure the denials that its own lines show, and returns them all. */
function markDenied(tests: Map<string, CheckedTest>, denialsIn: (lines: readonly string[]) => Denial[]): Denial[] {
  return [...tests.values()].filter(({ outcome }) => outcome === "failed").flatMap((test) => {
    const denials = denialsIn(test.detail ?? []);
    if (denials.length > 0) tests.set(test.name, { ...test, denials });
    return denials;
  });
}

/** Tests that share a name are numbered in the order of their report. */
function byName(reports: readonly TestReport[]): Map<string, CheckedTest> {
  const tests = new Map<string, CheckedTest>();
  const counts = new Map<string, number>();
  for (const test of reports.flatMap((report) => report.tests)) {
    const count = (counts.get(test.name) ?? 0) + 1;
    counts.set(test.name, count);
    const name = count === 1 ? test.name : `${test.name} (#${count})`;
    tests.set(name, { ...test, name, reportedName: test.name });
  }
  return tests;
}
