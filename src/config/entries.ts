// What a TOML or JSON file says, key by key, with the line of each.
import type { LineProblem } from "../core/errors.ts";

export interface Entry {
  readonly path: readonly string[];
  readonly value: unknown;
  /** 1-based. */
  readonly line: number;
}

export interface ParsedFile {
  readonly entries: readonly Entry[];
  readonly problems: readonly LineProblem[];
}
