// What it takes to learn which code a runner's tests execute. To add a way, implement `Tracer` and list it in trace.ts.
import { join } from "node:path";
import type { Variables } from "../../exec/executor.ts";
import type { CodePlace } from "../../retrieval/types.ts";
import { lstatOrUndefined } from "../../workspace/inventory.ts";
import type { RunnerCall } from "../runners/calls.ts";
import type { Selection } from "../runners/runner.ts";

export interface TraceSite {
  /** The top of the copy. */
  readonly root: string;
  readonly paths: readonly string[];
  /** An empty folder that the run can write to. */
  readonly folder: string;
  readonly call: RunnerCall;
  /** The tests, as the runner spells them. */
  readonly names: readonly string[];
}

/** How a traced run differs from a plain one. */
export interface Tracing extends Selection {
  readonly variables?: Variables;
  rewrite?(command: string): string;
}

/** A file by its absolute path, and what a test ran of it: nothing, if it was only loaded. */
export type Sighting = readonly [file: string, places: readonly CodePlace[]];

export interface Tracer {
  /** Undefined where the project lacks what it takes. */
  start(site: TraceSite): Tracing | undefined;
  /** A file may come more than once. It may throw on a report that it cannot read. */
  read(site: TraceSite): Iterable<Sighting>;
}

const MAX_REPORT_BYTES = 64_000_000;

/** The text of each plain file in the folder whose name matches. */
export function* reportsIn(folder: string, pattern: RegExp): Generator<string> {
  for (const { name } of Deno.readDirSync(folder)) {
    const info = pattern.test(name) ? lstatOrUndefined(join(folder, name)) : undefined;
    if (info?.isFile && info.size <= MAX_REPORT_BYTES) yield Deno.readTextFileSync(join(folder, name));
  }
}

export function linesFrom(start: number, end: number): number[] {
  return Array.from({ length: end - start + 1 }, (_, i) => start + i);
}
