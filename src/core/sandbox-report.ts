/** What confined a run's commands. Printed by `--format json`, so its keys are snake_case and never renamed. */
export interface SandboxReport {
  readonly mode: "auto" | "strict" | "off";
}
