import type { Emit } from "./events.ts";
import type { RunLimits } from "./limits.ts";

/** What every phase of one command shares. The engine prints nothing: it reports through `emit`. */
export interface RunContext {
  /** The absolute, real path of the repository's top folder. */
  readonly repo: string;
  /** A UUID v4, made when the command starts. */
  readonly taskId: string;
  readonly limits: RunLimits;
  readonly emit: Emit;
  readonly signal: AbortSignal;
}
