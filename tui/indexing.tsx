// Indexing runs in a process of its own. SQLite's calls are synchronous, and in this one they would hold up the keys.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { ReactElement } from "react";
import { StateError, throwIfInterrupted } from "../src/core/errors.ts";
import { abandonOnAbort } from "../src/present/interruption.ts";
import { dim } from "../src/present/text.ts";
import { Panel } from "./components/panel.tsx";
import type { Display } from "./display.ts";
import { bind } from "./hooks/keys.ts";
import { useNow } from "./hooks/room.ts";
import { Store, useStore } from "./hooks/store.ts";
import type { IndexerLine } from "./indexer.ts";
import { takeEvent } from "./run/finished.tsx";
import { type RunState, startedRun } from "./run/run-state.ts";
import { ActivityRow } from "./run/run-view.tsx";

const GRACE_MS = 700;

export class Indexing extends Store<RunState> implements AsyncDisposable {
  running = true;
  /** Settles when the knowledge base is up to date. */
  readonly done: Promise<void>;
  readonly #stopping = new AbortController();

  constructor(private readonly display: Display, repo: string, signal: AbortSignal) {
    super(startedRun("Index", dim("looking for changes")));
    this.done = this.#run(repo, AbortSignal.any([signal, this.#stopping.signal]))
      .finally(() => (this.running = false, this.update()));
    this.done.catch(() => {});
  }

  /** Shows it until it ends, well or not. Esc gives up the wait with an `InterruptedError`. */
  async ended(signal: AbortSignal): Promise<void> {
    const waiting = new AbortController();
    const keys = [bind("esc", () => waiting.abort(), "cancel the task")];
    using _live = this.display.follow(
      <Panel joined keys={() => keys}>
        <IndexRow indexing={this} />
      </Panel>,
    );
    await abandonOnAbort(this.done.catch(() => {}), AbortSignal.any([waiting.signal, signal]));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopping.abort();
    await this.done.catch(() => {});
  }

  async #run(repo: string, signal: AbortSignal): Promise<void> {
    throwIfInterrupted(signal);
    // Installed by npm, Deno does not find the config by itself.
    const config = fileURLToPath(new URL("deno.json", Deno.mainModule));
    const program = Deno.build.standalone ? [] : ["run", "-A", "--quiet", "--config", config, Deno.mainModule];
    const args = [...program, "--indexer", repo];
    const child = new Deno.Command(Deno.execPath(), { args, signal, stdin: "null", stdout: "piped", stderr: "null" })
      .spawn();
    // A child in a long SQLite call cannot heed the polite signal, and the index survives a kill at any point.
    signal.addEventListener("abort", () => setTimeout(kill, GRACE_MS, child));
    let failure = { message: "The indexing ended before its time.", hint: "Run `cra index` to see why." };
    for await (const text of createInterface({ input: Readable.from(child.stdout) })) {
      const line: IndexerLine | undefined = text.endsWith("}") ? JSON.parse(text) : undefined;
      if (line?.type === "failure") failure = line.failure;
      else if (line && line.type !== "enrich.completed") takeEvent(this.display, this, line);
    }
    const { success } = await child.status;
    throwIfInterrupted(signal);
    if (!success) throw new StateError(failure.message, { hint: failure.hint });
  }
}

export function IndexRow({ indexing }: { indexing: Indexing }): ReactElement | null {
  const { activity } = useStore(indexing);
  const now = useNow(indexing.running);
  return indexing.running ? <ActivityRow activity={activity} now={now} /> : null;
}

function kill(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch {
    // It has ended.
  }
}
