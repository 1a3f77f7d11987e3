import type { CraEvent } from "../core/events.ts";
import { getConnection } from "./connection.ts";
import type { Database } from "./database.ts";

export interface RunOutcome {
  readonly exit_code: number;
  /** A solve's status, or the kind of error that ended the command. */
  readonly status?: string;
  readonly [detail: string]: unknown;
}

export type LoggedEvent =
  | CraEvent
  | { readonly type: "run.started"; readonly command: string; readonly task?: string }
  | ({ readonly type: "run.finished" } & RunOutcome);

type Clean = (event: LoggedEvent) => LoggedEvent | Promise<LoggedEvent>;

/** Live feedback whose whole is in a later event. */
const TRANSIENT: ReadonlySet<string> = new Set(["progress", "model.delta", "model.reasoning", "check.output"]);

/** The reader of the event stream that keeps it in raw.sqlite. */
export class RawLog {
  #writes: Promise<void> = Promise.resolve();
  #failure: unknown;

  private constructor(private readonly db: Database, private readonly taskId: string, private readonly clean: Clean) {}

  static async open(
    repo: string,
    taskId: string,
    command: string,
    task?: string,
    clean: Clean = (event) => event,
  ): Promise<RawLog> {
    const log = new RawLog(await getConnection("raw", { repo }), taskId, clean);
    log.record({ type: "run.started", command, task });
    return log;
  }

  /** Appends in order without making the caller wait. A failure surfaces at `close`. */
  record(event: LoggedEvent): void {
    if (TRANSIENT.has(event.type)) return;
    const row = [this.taskId, new Date().toISOString(), event.type];
    this.#writes = this.#writes
      .then(() => this.clean(event))
      .then((cleaned) =>
        this.db.insert("INSERT INTO events (task_id, at, type, event)", [[...row, JSON.stringify(cleaned)]])
      )
      .catch((error) => void (this.#failure ??= error));
  }

  async close(outcome: RunOutcome): Promise<void> {
    using db = this.db;
    this.record({ type: "run.finished", ...outcome });
    await this.#writes;
    if (this.#failure) throw this.#failure;
    await db.checkpoint();
  }
}
