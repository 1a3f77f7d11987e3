// What confined a run's commands. Printed by `--format json`, so its keys are snake_case and never renamed.

export type SandboxMode = "auto" | "strict" | "off";

/** What a sandbox can enforce. docs/sandbox.md says what each means. */
export const PROTECTIONS = [
  "writes",
  "checkout",
  "metadata",
  "keys",
  "reads",
  "network",
  "sockets",
  "processes",
  "limits",
] as const;

export type Protection = typeof PROTECTIONS[number];

export interface Confinement {
  /** `wrapper`: only the user's test wrapper, which does not run inside the sandbox. */
  readonly mechanism: "namespaces" | "bubblewrap" | "landlock" | "seatbelt" | "wrapper" | "none";
  /** Between them they name every protection. */
  readonly enforced: readonly Protection[];
  readonly not_enforced: readonly Protection[];
}

export interface SandboxLimits {
  readonly processes: number;
  readonly memory_mb: number;
  readonly file_mb: number;
}

/** Its own `Confinement` is that of the test and lint commands. */
export interface SandboxReport extends Confinement {
  readonly mode: SandboxMode;
  /** Null if no command that a model chose has run. */
  readonly model_commands: Confinement | null;
  /** The exceptions to what is enforced: the user's own, and what the untouched project's tests turned out to need. */
  readonly granted: { readonly read: readonly string[]; readonly write: readonly string[] };
  readonly limits: SandboxLimits;
  /** What was refused, a sentence each with the setting that grants it. */
  readonly denials: readonly string[];
}

/** As in `landlock; enforced: writes, keys; not enforced: network`. */
export function describeConfinement({ mechanism, enforced, not_enforced }: Confinement): string {
  const means = mechanism === "none" ? "no sandbox" : mechanism === "seatbelt" ? "seatbelt (untested)" : mechanism;
  if (enforced.length === 0) return `${means}, so nothing is enforced`;
  return `${means}; enforced: ${enforced.join(", ")}${
    not_enforced.length > 0 ? `; not enforced: ${not_enforced.join(", ")}` : ""
  }`;
}
