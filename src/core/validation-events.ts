/** Why a command runs. */
export type CheckPurpose =
  | "setup"
  | "baseline"
  /** The targets, or passing tests like them, to learn which lines they execute. */
  | "traced"
  | "lint"
  | "targets"
  /** The tests nearest to the edit, ahead of a slow suite. */
  | "likely"
  | "suite"
  /** Tests whose result flipped, once more with the edit. */
  | "rerun"
  | "without_edit"
  | "broken_on_purpose"
  /** One candidate's code with another's tests. */
  | "cross_test";

export type ValidationEvent =
  /** The passes of an earlier run on the same files stand in for a first run. */
  | { readonly type: "baseline.reused"; readonly passed: number }
  | {
    readonly type: "workspace.opened";
    readonly root: string;
    readonly in_place: boolean;
    readonly files_copied: number;
    readonly duration_ms: number;
  }
  | {
    readonly type: "check.started";
    readonly check_id: string;
    readonly purpose: CheckPurpose;
    readonly command: string;
  }
  /** The newest lines of a running check, redacted and free of control codes. Lines are dropped from a flood. */
  | { readonly type: "check.output"; readonly check_id: string; readonly text: string }
  | {
    readonly type: "check.completed";
    /** The same in all the events of one check. Those stored by version 0.1.0 lack it. */
    readonly check_id: string;
    readonly purpose: CheckPurpose;
    readonly exit_code: number;
    readonly timed_out: boolean;
    readonly passed: number;
    readonly failed: number;
    readonly output: string;
    readonly duration_ms: number;
  };
