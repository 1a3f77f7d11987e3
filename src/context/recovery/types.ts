import type { RefinementRequest } from "../../retrieval/types.ts";

/** What a model said that it lacks. It reaches recovery through the session, as `refinement_request`. */
export interface Feedback extends Partial<RefinementRequest> {
  /** Needs in words, one in each. */
  readonly missing_context?: readonly string[];
  /** Lines that are known to matter, such as those of a traceback. */
  readonly lines?: readonly { readonly path: string; readonly line: number }[];
  /** The task itself is at fault. */
  readonly unclear?: boolean;
}

/** From a topic to the globs of the files that tell of it. */
export type Domains = Readonly<Record<string, readonly string[]>>;

export interface RecoverySettings {
  /** The mean confidence with which a plan passes. */
  readonly threshold?: number;
  /** How often a quorum is asked again. */
  readonly maxRetries?: number;
  /** Added to the default topics, or in their place. */
  readonly domains?: Domains;
  readonly langextractUrl?: string;
}
