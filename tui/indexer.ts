// The process that indexes for the terminal UI. It writes a line of JSON for each event, and for a failure.
import { hasIndex } from "../src/app/contents.ts";
import { openProject } from "../src/app/project.ts";
import { ExitCode } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { exitCodeOf, type Failure, failureOf } from "../src/core/failure.ts";
import { untilStopped } from "../src/present/interruption.ts";
import type { Channel } from "../src/present/stdio.ts";

export type IndexerLine = CraEvent | { readonly type: "failure"; readonly failure: Failure };

export function runIndexer(repo: string, out: Channel): Promise<ExitCode> {
  const onEvent = (line: IndexerLine): void => out.printExactly(`${JSON.stringify(line)}\n`);
  return untilStopped(async (signal) => {
    await using project = await openProject(repo);
    // `enrich` brings an index up to date, but makes no first one.
    if (!await hasIndex(repo)) await project.index({ signal, onEvent });
    await project.enrich({}, { signal, onEvent });
    return ExitCode.done;
  }).catch((error) => (onEvent({ type: "failure", failure: failureOf(error) }), exitCodeOf(error)));
}
