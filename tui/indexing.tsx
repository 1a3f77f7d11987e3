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
  /** Whether the process goes on after that, to make the first workspace. */
  #isCopying = false;
  readonly #exited: Promise<void>;
  readonly #indexed = Promise.withResolvers<void>();
  readonly #stopping = new AbortController();

  constructor(private readonly display: Display, repo: string, signal: AbortSignal, private readonly copies = false) {
    super(startedRun("Index", dim("looking for changes")));
    const process = this.#run(repo, AbortSignal.any([signal, this.#stopping.signal]));
    this.done = Promise.race([process, this.#indexed.promise]).finally(() => (this.running = false, this.update()));
    this.done.catch(() => {});
    this.#exited = process.catch(() => {}).finally(() => this.#isCopying = false);
  }

  /** Shows it until it ends, well or not. Esc gives up the wait with an `InterruptedError`. */
  async ended(signal: AbortSignal, needsCopy: boolean = false): Promise<void> {
    if (!this.running && !(needsCopy && this.#isCopying)) return;
    const waiting = new AbortController();
    const keys = [bind("esc", () => waiting.abort(), "cancel the task")];
    using _live = this.display.follow(
      <Panel joined keys={() => keys}>
        <IndexRow indexing={this} isAwaited />
      </Panel>,
    );
    await abandonOnAbort(
      needsCopy ? this.#exited : this.done.catch(() => {}),
      AbortSignal.any([waiting.signal, signal]),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopping.abort();
    await this.#exited;
  }

  async #run(repo: string, signal: AbortSignal): Promise<void> {
    throwIfInterrupted(signal);
    // Installed by npm, Deno does not find the config by itself.
    const config = fileURLToPath(new URL("deno.json", Deno.mainModule));
    const program = Deno.build.standalone ? [] : ["run", "-A", "--quiet", "--config", config, Deno.mainModule];
    const args = [...program, "--indexer", repo, ...this.copies ? ["copy"] : []];
    const child = new Deno.Command(Deno.execPath(), { args, signal, stdin: "null", stdout: "piped", stderr: "null" })
      .spawn();
    // A child in a long SQLite call cannot heed the polite signal, and the index survives a kill at any point.
    signal.addEventListener("abort", () => setTimeout(kill, GRACE_MS, child));
    let failure = { message: "The indexing ended before its time.", hint: "Run `cra index` to see why." };
    for await (const text of createInterface({ input: Readable.from(child.stdout) })) {
      const line: IndexerLine | undefined = text.endsWith("}") ? JSON.parse(text) : undefined;
      if (line?.type === "failure") failure = line.failure;
      else if (line?.type === "enrich.completed") this.#startCopying();
      else if (line) takeEvent(this.display, this, line);
    }
    const { success } = await child.status;
    throwIfInterrupted(signal);
    if (!success) throw new StateError(failure.message, { hint: failure.hint });
  }

  #startCopying(): void {
    if (!this.copies) return;
    this.#isCopying = true;
    this.updateQuietly(startedRun("Workspace", dim("making a private copy")));
    this.#indexed.resolve();
  }
}

export function IndexRow({ indexing, isAwaited }: { indexing: Indexing; isAwaited?: boolean }): ReactElement | null {
  const { activity } = useStore(indexing);
  const isShown = indexing.running || !!isAwaited;
  const now = useNow(isShown);
  return isShown ? <ActivityRow activity={activity} now={now} /> : null;
}

function kill(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch {
    // It has ended.
  }
}
