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
  reportArguments?(command: string): string[];
  /** Added to run at least these tests and few others; undefined where that cannot be said. */
  selectArguments?(names: readonly string[], command: string): string[] | undefined;
  /** Set where the runner takes options only before its files. */
  readonly optionsFirst?: boolean;
  /** Set where the runner fails with a code of its own when it finds no test. */
  readonly noTestsExitCode?: number;
  /** `source` gives the text of a project's file, by the path that the runner prints. */
  createReader(source?: SourceText): OutputReader;
}
