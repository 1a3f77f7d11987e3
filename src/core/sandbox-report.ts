// What confined a run's commands. Printed by `--format json`, so its keys are snake_case and never renamed.

export type SandboxMode = "auto" | "strict" | "off";

/** What a sandbox can enforce, each with what it keeps a command from. */
export const PROTECTIONS = {
  writes: "writing outside the workspace",
  checkout: "writing to the checkout and its git state",
  metadata: "changing modes, owners and times outside",
  keys: "reading the homes of keys",
  reads: "reading your other files",
  network: "using the network",
  sockets: "using the host's Unix sockets",
  processes: "signalling other processes",
  limits: "using processes, memory and file size without limit",
} as const;

export type Protection = keyof typeof PROTECTIONS;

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
