export type SolveStatus =
  | "solved"
  | "no_regression"
  | "partial"
  | "unverified"
  | "no_change"
  | "failed"
  | "needs_input";

/** The name of a strategy: these two, or any other in their registry. */
export type EditFormat = "search-replace" | "function" | (string & Record<never, never>);

export type AttemptOutcome =
  | "solved"
  | "no_regression"
  | "partial"
  | "unverified"
  /** The edit applied, and the tests or the linter refused it. */
  | "failed"
  /** The edit leaves the code as it was. */
  | "no_change"
  /** The edit is that of an earlier attempt, and was not tested again. */
  | "repeated"
  /** The reply holds no edit that can be read. */
  | "malformed"
  /** The edit does not fit the files, breaks their syntax, or touches what it may not. */
  | "rejected"
  | "cut_off"
  /** The user cancelled it, or turned down its patch. */
  | "cancelled"
  | "declined"
  | "insufficient_context";

export type SolveEvent =
  | {
    readonly type: "solve.started";
    readonly task: string;
    readonly model: string;
    readonly test_command: string | null;
  }
  | { readonly type: "baseline.started"; readonly command: string }
  | {
    readonly type: "baseline.completed";
    readonly passed: boolean;
    /** The tests that the edit must make pass, where the runner's output names them. */
    readonly targets: readonly string[];
    /** The output, reduced to what failed. */
    readonly failure: string;
  }
  | {
    readonly type: "attempt.started";
    readonly attempt: number;
    readonly max_attempts: number;
    readonly format: EditFormat;
  }
  /** The `function` format is about to have this definition written anew. */
  | { readonly type: "definition.chosen"; readonly attempt: number; readonly path: string; readonly name: string }
  /** The reply's edits apply; the tests come next. */
  | {
    readonly type: "attempt.edited";
    readonly attempt: number;
    readonly files: readonly string[];
    readonly patch: string;
  }
  | {
    readonly type: "attempt.completed";
    readonly attempt: number;
    readonly outcome: AttemptOutcome;
    /** One line. */
    readonly detail: string;
    /** What the next prompt is told; "" after a success. */
    readonly failure: string;
  }
  | {
    readonly type: "refinement.requested";
    readonly loop: number;
    readonly reason: string;
    /** Files, symbols and tests. */
    readonly missing: readonly string[];
  }
  | {
    readonly type: "solve.completed";
    readonly status: SolveStatus;
    readonly applied: boolean;
    readonly attempts: number;
    readonly files: readonly string[];
    readonly patch: string;
    readonly tokens: { readonly prompt: number; readonly completion: number };
  };
