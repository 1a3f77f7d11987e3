// The process `cra --indexer REPO [copy]`, which importing this runs. It writes a line of JSON for each event, and for a
// failure. With `copy` it goes on to make the first workspace.
import { hasIndex } from "../src/app/contents.ts";
import { openProject } from "../src/app/project.ts";
import { ExitCode } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { exitCodeOf, type Failure, failureOf } from "../src/core/failure.ts";
import { untilStopped } from "../src/present/interruption.ts";
import { processStdio } from "../src/present/stdio.ts";

export type IndexerLine = CraEvent | { readonly type: "failure"; readonly failure: Failure };

const [, repo = Deno.cwd(), then] = Deno.args;
const { out } = processStdio();
const onEvent = (line: IndexerLine): void => out.printExactly(`${JSON.stringify(line)}\n`);
try {
  await untilStopped(async (signal) => {
    await using project = await openProject(repo);
    // `enrich` brings an index up to date, but makes no first one.
    if (!await hasIndex(repo)) await project.index({ signal, onEvent });
    await project.enrich({}, { signal, onEvent });
    // The task that needs the copy says what is wrong with it.
    if (then === "copy") await project.checkout.prepareCopy({ signal }).catch(() => {});
  });
  Deno.exit(ExitCode.done);
} catch (error) {
  onEvent({ type: "failure", failure: failureOf(error) });
  Deno.exit(exitCodeOf(error));
}
