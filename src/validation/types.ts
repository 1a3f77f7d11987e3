import type { FileChange } from "../workspace/file-change.ts";

export interface ValidatorOptions {
  /** Undefined under --no-test, when no verdict is better than `unverified`. */
  readonly testCommand: string | undefined;
  readonly lintCommand?: string;
  readonly setupCommand?: string;
  /** Put before `sh -c COMMAND` for the test and lint commands. */
  readonly testWrapper?: string;
  /** For each command. By default ten minutes, and for an edit a multiple of what the first run took. */
  readonly timeoutSeconds?: number;
  readonly targetTests?: readonly string[];
  /** Failing tests that it names become the targets. */
  readonly task: string;
  /** The user's environment; by default that of this process. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface Validator {
  /** Runs the setup command and the tests, once however often it is called. Throws if they cannot start. */
  baseline(): Promise<Baseline>;
  /** Judges changes made against the original files, and leaves the workspace reset. */
  validate(changes: readonly FileChange[], options?: { readonly newTests?: readonly string[] }): Promise<Verdict>;
}

export interface Baseline {
  /** Test names. Where the runner names none, a failing command counts as one test. */
  readonly failing: readonly string[];
  readonly targets: readonly string[];
  readonly passed: number;
  readonly timedOut: boolean;
  /** What the targets' failures say, in a few thousand characters with the most telling first; empty if none fails. */
  readonly failure: string;
  /** Bounded, without control codes or secrets. */
  readonly output: string;
}

export type VerdictStatus = "solved" | "no_regression" | "partial" | "unverified" | "no_change" | "failed";
export type FailureCause = "regression" | "still_failing" | "timeout" | "lint";

export interface Verdict {
  /** `partial` is final only once the attempts are used up. */
  readonly status: VerdictStatus;
  /** Set for `failed` alone. */
  readonly cause?: FailureCause;
  /** One sentence, for the user and the model. */
  readonly summary: string;
  /** Targets that now pass, and new tests that pass only with the edit. */
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
  /** Targets, and new tests, that fail with the edit. */
  readonly stillFailing: readonly string[];
  /** Tests that are no target and failed before the edit too. */
  readonly earlierFailures: readonly string[];
  /** Tests that gave both results on the same code, and so count for nothing. */
  readonly flaky: readonly string[];
  /** As in `Baseline`, for what is broken or still fails. */
  readonly failure: string;
  readonly output: string;
}

export interface TestResult {
  readonly name: string;
  readonly outcome: "passed" | "failed" | "skipped";
  /** Set where the name stands for a file, package or command that failed as a whole, and that no passing run lists. */
  readonly whole?: boolean;
  /** What the runner printed about a failure. */
  readonly detail?: readonly string[];
}

export interface TestReport {
  readonly tests: readonly TestResult[];
  /** Can exceed the passes in `tests`: a quiet runner names only failures. */
  readonly passed: number;
}

/** Reads one run's output, a line at a time. */
export interface OutputReader {
  read(line: string): void;
  /** Undefined if the output was not this runner's. */
  finish(): TestReport | undefined;
}

export type SourceText = (path: string) => string | undefined;

export interface Runner {
  /** Matches a simple command that starts this runner. */
  readonly command: RegExp;
  /** Added to such a command, so that it names every test and goes on after a failure. */
  reportArguments(command: string): string[];
  /** Added to run at least these tests and few others; undefined where that cannot be said. */
  selectArguments?(names: readonly string[], command: string): string[] | undefined;
  /** Set where the runner takes options only before its files. */
  readonly optionsFirst?: boolean;
  /** `source` gives the text of a project's file, by the path that the runner prints. */
  createReader(source?: SourceText): OutputReader;
}
