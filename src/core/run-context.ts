import type { Emit } from "./events.ts";
import type { RunLimits } from "./limits.ts";
import type { TextGate } from "./text-gate.ts";

/** What every phase of one command shares. The engine prints nothing: it reports through `emit`. */
export interface RunContext {
  /** The absolute, real path of the repository's top folder. */
  readonly repo: string;
  /** A UUID v4, made when the command starts. */
  readonly taskId: string;
  readonly limits: RunLimits;
  readonly emit: Emit;
  readonly signal: AbortSignal;
  /** `emit` and lent models have it built in. Absent in a run that is not logged, such as a benchmark's. */
  readonly gate?: TextGate;
}

/** The part of a run that something longer-lived, such as a model, is handed with each call. */
export type Caller = Pick<RunContext, "signal" | "emit">;

/** For the events of something that starts and ends, and may overlap with others of its kind. */
export function newId(): string {
  return crypto.randomUUID().slice(0, 8);
}
