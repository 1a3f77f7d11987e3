import { type ExitCode, throwIfInterrupted } from "../../core/errors.ts";
import { exitCodeOf, failureOf } from "../../core/failure.ts";
import type { Trial } from "../../models/trials.ts";

export type CheckName =
  | "install"
  | "git"
  | "config"
  | "index"
  | "model"
  | "window"
  | "sandbox"
  | "tests"
  | "traits"
  | "thinking"
  | Trial["name"]
  | "format";

export interface Verdict {
  /** A warning does not stop `solve`. */
  readonly status: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly fix?: string;
  /** What another command would exit with, for the same failure. */
  readonly exitCode?: ExitCode;
}

export type Findings = Readonly<Partial<Record<CheckName, Verdict>>>;

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const warning = (message: string, fix: string): Verdict => ({ status: "warning", message, fix });
export const skipped = (message: string, fix?: string): Verdict => ({ status: "skipped", message, fix });

/** Every error of the engine names its cause and the next step, which is what a failed check has to say. */
export function failed(error: unknown, signal: AbortSignal): Verdict {
  throwIfInterrupted(signal);
  const { message, hint } = failureOf(error);
  return { status: "failed", message, fix: hint, exitCode: exitCodeOf(error) };
}
