// Indexing runs as `cra index` and `cra enrich` in a process of its own. SQLite's calls are synchronous, and in this one
// they would hold up the keys.
import { fileURLToPath } from "node:url";
import { InterruptedError, StateError } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { hasIndex } from "../src/knowledge/readiness.ts";
import { parseJson } from "../src/models/json.ts";
import type { Display, Room } from "./display.ts";
import { eventLines } from "./run/event-lines.ts";
import { dim, type Styled } from "./styled.ts";
import { type Progress, progressText, rowLines, spinner } from "./views/rows.ts";

type Line = CraEvent | { type: "result" } | { type: "error"; error: { message: string; hint: string } };

const GRACE_MS = 700;

export class Indexing implements AsyncDisposable {
  /** Settles when the knowledge base is up to date. */
  readonly done: Promise<void>;
  running = true;
  readonly #display: Display;
  readonly #stopping = new AbortController();
  readonly #since = Date.now();
  #doing: Progress | string = "looking for changes";

  constructor(display: Display, repo: string, signal: AbortSignal) {
    this.#display = display;
    this.done = this.#run(repo, AbortSignal.any([signal, this.#stopping.signal]));
    this.done.catch(() => {});
  }

  view(room: Room): Styled[] {
    if (!this.running) return [];
    const [now, doing] = [Date.now(), this.#doing];
    const detail = typeof doing === "string" ? dim(doing) : progressText(doing, room);
    return rowLines({ mark: spinner(now), label: "Index", ms: now - this.#since, detail }, room.columns);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopping.abort();
    await this.done.catch(() => {});
  }

  async #run(repo: string, signal: AbortSignal): Promise<void> {
    using _animation = this.#display.animate();
    try {
      // `enrich` brings an index up to date, but makes no first one.
      if (!await hasIndex(repo)) await this.#cra("index", repo, signal);
      await this.#cra("enrich", repo, signal);
    } finally {
      this.running = false;
    }
  }

  async #cra(command: string, repo: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) throw new InterruptedError();
    const args = [...ownArguments(), command, "--repo", repo, "--format", "jsonl"];
    const child = new Deno.Command(Deno.execPath(), { args, signal, stdin: "null", stdout: "piped", stderr: "null" })
      .spawn();
    using _deadline = killSoonAfter(signal, child);
    let failure = { message: `\`cra ${command}\` ended before its time.`, hint: `Run \`cra ${command}\` to see why.` };
    let unfinished = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop()!;
      for (const line of lines.map(parseJson) as (Line | undefined)[]) {
        if (line?.type === "error") failure = line.error;
        else if (line && line.type !== "result") this.#follow(line);
      }
    }
    const { code } = await child.status;
    if (signal.aborted) throw new InterruptedError();
    if (code !== 0) throw new StateError(failure.message, { hint: failure.hint });
  }

  #follow(event: CraEvent): void {
    if (event.type === "progress") this.#doing = event.done < event.total ? event : "linking imports";
    if (event.type === "index.completed") this.#doing = "describing the files";
    const lines = eventLines(event, this.#display.room.columns);
    if (lines.length > 0) this.#display.printAll(lines);
  }
}

/** A child in a long SQLite call cannot heed the polite signal, and the index survives a kill at any point. */
function killSoonAfter(signal: AbortSignal, child: Deno.ChildProcess): Disposable {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const kill = (): void => {
    try {
      child.kill("SIGKILL");
    } catch {
      // It has just ended.
    }
  };
  const arm = (): void => void (timer = setTimeout(kill, GRACE_MS));
  signal.addEventListener("abort", arm);
  return { [Symbol.dispose]: () => (signal.removeEventListener("abort", arm), clearTimeout(timer)) };
}

/** What makes this executable run cra. Installed by npm, Deno does not find the config by itself. */
function ownArguments(): string[] {
  if (Deno.build.standalone) return [];
  return ["run", "-A", "--quiet", "--config", fileURLToPath(new URL("deno.json", Deno.mainModule)), Deno.mainModule];
}
