// What a test runner has to provide. To add one, implement `Runner` in a file here, and list it in registry.ts.

export type Outcome = "passed" | "failed" | "skipped";

export interface TestResult {
  readonly name: string;
  readonly outcome: Outcome;
  /** Set where the name stands for a file, package or command that failed as a whole, and that no passing run lists. */
  readonly whole?: boolean;
  /** What the runner printed about a failure. */
  readonly detail?: readonly string[];
}

export interface TestReport {
  readonly tests: readonly TestResult[];
  /** Can exceed the passes in `tests`: a quiet runner names only failures. */
  readonly passed: number;
  /** Tests that were neither passed nor failed, named or not: skipped, expected to fail, or cut short. */
  readonly skipped?: number;
  /** Set where the output shows that the runner is verbose, although its quiet form can look like an early end. */
  readonly namesAll?: boolean;
}

/** Reads one run's output, a line at a time. */
export interface OutputReader {
  read(line: string): void;
  /** Undefined if the output was not this runner's. */
  finish(): TestReport | undefined;
}

export type SourceText = (path: string) => string | undefined;

export type Environment = Readonly<Record<string, string>>;

/** The folder in which a command runs. */
export interface Folder {
  readonly paths: readonly string[];
  readonly source: SourceText;
}

/** How the user's command starts a runner. */
export interface Call extends Folder {
  /** From the runner's name on, with quoted text blanked out. */
  readonly text: string;
  /** What `Runner.command` matched. */
  readonly program: string;
  /** The words after that, unquoted. */
  readonly args: readonly string[];
}

/** A change to a call's arguments. */
export interface Selection {
  readonly add?: readonly string[];
  /** Added at the very end, after any `--`. */
  readonly last?: readonly string[];
  /** Indexes in `Call.args`. */
  readonly drop?: readonly number[];
}

export interface Runner {
  /** Matches a simple command that starts this runner. */
  readonly command: RegExp;
  /** Where the command alone does not settle it. */
  accepts?(call: Call): boolean;
  /** Added to such a command, so that it names every test and goes on after a failure. */
  reportArguments?(call: Call): string[];
  /** Matches an argument that would undo those, and that no later one overrides. */
  readonly unwanted?: RegExp;
  /** Variables that do what `reportArguments` does. `isHidden` is set if the command may start the runner unseen. */
  variables?(env: Environment, folder: Folder, isHidden: boolean): Environment;
  /** Runs at least these tests and few others; undefined where that cannot be said. */
  selectTests?(names: readonly string[], call: Call): Selection | undefined;
  /** Runs the tests that the call covers in these files, which need not exist yet, and few others. */
  selectFiles?(files: readonly string[], call: Call): Selection | undefined;
  /** Set where the runner takes options only before its files. */
  readonly optionsFirst?: boolean;
  /** Set where the runner fails with a code of its own when it finds no test. */
  readonly noTestsExitCode?: number;
  /**
   * `source` gives the text of a project's file, by the path that the runner prints. `hasReportArguments` is set where
   * the runner is known to have got those.
   */
  createReader(source?: SourceText, hasReportArguments?: boolean): OutputReader;
}
