// What a TOML or JSON file says, key by key, with the line of each.

export interface Entry {
  readonly path: readonly string[];
  readonly value: unknown;
  /** 1-based. */
  readonly line: number;
}

export interface Problem {
  readonly line: number;
  readonly message: string;
}

export interface ParsedFile {
  readonly entries: readonly Entry[];
  readonly problems: readonly Problem[];
}

/** One entry for each value that is not itself a table. */
export function flatten(value: unknown, path: readonly string[], line: number): Entry[] {
  if (!isTable(value)) return [{ path, value, line }];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key], line));
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
