import type { FileChange } from "../workspace/file-change.ts";

export type Changes = readonly FileChange[];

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
  /** Tests changes made against the original files, and leaves the workspace reset. */
  validate(changes: Changes, options?: { readonly newTests?: readonly string[] }): Promise<Verdict>;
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
