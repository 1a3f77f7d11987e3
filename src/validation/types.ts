import type { SandboxSettings } from "../config/sandbox.ts";
import type { SandboxReport } from "../core/sandbox-report.ts";
import type { Executor } from "../exec/executor.ts";
import type { ExecutedFile } from "../retrieval/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { Workspace } from "../workspace/types.ts";

export type Changes = readonly FileChange[];
export type Names = readonly string[];

export interface ValidatorOptions {
  /** Undefined under --no-test, when no verdict is better than `unverified`. */
  readonly testCommand: string | undefined;
  /** Where the test command runs, from the repository's top. By default the top, or `startedIn` if only that works. */
  readonly testDir?: string;
  readonly startedIn?: string;
  readonly lintCommand?: string;
  readonly setupCommand?: string;
  /** Put before `sh -c COMMAND` for the test and lint commands. */
  readonly testWrapper?: string;
  /** `auto`, with no grants, when absent. */
  readonly sandbox?: SandboxSettings;
  /** For each command. By default ten minutes, and for an edit a multiple of what the first run took. */
  readonly timeoutSeconds?: number;
  readonly targetTests?: Names;
  readonly targets?: "related" | "all";
  /** Failing tests that it names become the targets. */
  readonly task: string;
  /** Run the tests even if an earlier run on the same files is known. */
  readonly isFresh?: boolean;
  /** The user's environment; by default that of this process. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface Validator {
  /** Runs the setup command and the tests, once however often it is called. Throws if they cannot start. */
  baseline(): Promise<Baseline>;
  /** The baseline, with the targets narrowed to those that the task is about. Call it before `validate`. */
  consult(guide: TestGuide): Promise<Baseline>;
  /** What the targets execute before any edit. Empty where the runner cannot tell, and in place. */
  trace(): Promise<readonly ExecutedFile[]>;
  /** Tests changes made against the original files, and leaves the workspace reset. */
  validate(changes: Changes, options?: { readonly editsTests?: boolean }): Promise<Verdict>;
  /** Whether the code of one patch passes the tests that proved another. Undefined if the two cannot be combined. */
  passes(changes: Changes, tests: OwnTests): Promise<boolean | undefined>;
  /** Runs commands in a fork of the workspace, with the user's environment and grants. */
  executorIn(fork: Workspace): Executor;
  /** What has confined the commands so far. */
  sandbox(): Promise<SandboxReport>;
}

/** What the index knows of the tests. */
export interface TestGuide {
  /** The names of those that the task is about. */
  relatedAmong(failing: readonly FailingTest[]): Promise<Names>;
  /** The text of each; "" where it is not found. */
  sourcesOf(tests: readonly FailingTest[]): Promise<readonly string[]>;
  /** The test files of these files, closest first. */
  testsOf(paths: readonly string[]): Promise<readonly string[]>;
}

export interface Failure {
  readonly name: string;
  /** The runner's own lines about it. */
  readonly lines: readonly string[];
}

export interface FailingTest extends Failure {
  /** As it is written in the source. */
  readonly title: string;
  readonly path: string | undefined;
}

export interface Baseline {
  /** Test names. Where the runner names none, a failing command counts as one test. */
  readonly failing: Names;
  readonly targets: Names;
  /** The failing tests that are no target. */
  readonly unrelated: readonly FailingTest[];
  readonly passed: number;
  readonly timedOut: boolean;
  /** Where the tests run, from the repository's top; "" for the top. */
  readonly testDir: string;
  /** What the targets' failures say, in a few thousand characters with the most telling first; empty if none fails. */
  readonly failure: string;
  /** The same, apart. */
  readonly failures: readonly Failure[];
  /** Bounded, without control codes or secrets. */
  readonly output: string;
}

export type VerdictStatus = "solved" | "no_regression" | "partial" | "unverified" | "no_change" | "failed";
export type FailureCause = "regression" | "still_failing" | "timeout" | "lint" | "own_test";

export type ProofKind =
  /** A test that failed before passes. */
  | "failing_test"
  /** A test of the patch's own fails without its code, and passes with it. */
  | "own_test"
  | "lines_run"
  /** The code differs only by names, and the tests run some of it. */
  | "rename"
  /** The tests use the changed files, of which no more can be told. */
  | "files_used"
  | "nothing_to_run"
  | "tests_only"
  | "none";

export interface FileLines {
  readonly path: string;
  readonly lines: readonly number[];
}

/** Tests that fail without their patch's code and pass with it. */
export interface OwnTests {
  readonly changes: Changes;
  run(changes: Changes): Promise<boolean>;
}

export interface Verdict {
  /** `partial` is final only once the attempts are used up. */
  readonly status: VerdictStatus;
  /** Set for `failed`, and as `own_test` for any status where the patch lost a test of its own that failed. */
  readonly cause?: FailureCause;
  /** One sentence, for the user and the model. */
  readonly summary: string;
  readonly proof: ProofKind;
  /** The patch that was judged: the one given, less the tests in `dropped`. */
  readonly changes: Changes;
  /** Tests of the patch's own that fail with it. */
  readonly dropped: Names;
  readonly ownTests?: OwnTests;
  /** A sentence for each place where the code looks made for a test. */
  readonly tailoring: readonly string[];
  /** Equal for patches whose code is the same but for spacing. */
  readonly essence: string;
  /** Tests that failed and now pass, and new tests that pass only with the edit. */
  readonly fixed: Names;
  readonly broken: Names;
  /** Targets, and new tests, that fail with the edit. */
  readonly stillFailing: Names;
  /** Tests that are no target and failed before the edit too. */
  readonly earlierFailures: Names;
  /** Tests that gave both results on the same code, and so count for nothing. */
  readonly flaky: Names;
  /** How many tests pass with the edit. */
  readonly passed: number;
  /** Set where the suite is slow and no test can be run alone, so that no result was seen twice. */
  readonly isSeenOnce?: boolean;
  /** Changed lines that no test ran. They are looked for only where no test proves the edit. */
  readonly unreached: readonly FileLines[];
  /** Changed files of which it cannot be told what ran. */
  readonly unwatched: readonly string[];
  /** As in `Baseline`, for what is broken, dropped or still fails. */
  readonly failure: string;
  readonly failures: readonly Failure[];
  readonly output: string;
}
