// The one module that touches @libsql/client, and keeps its traps from the rest of the code.
import type { Client, Transaction } from "@libsql/client/sqlite3";
import { CraError, messageOf, StateError } from "../core/errors.ts";
import { readOnlyFolder } from "../core/files.ts";

export type SqlValue = string | number | Uint8Array | null;

export class DamagedDatabaseError extends StateError {}

export interface DatabaseOptions {
  readonly readOnly: boolean;
  /** What the user should do if the file turns out to be damaged. */
  readonly damageHint: string;
}

/** SQLite's own waiting blocks the event loop, so it gets a short turn and we retry. */
const BUSY_TURN_MS = 100;
const BUSY_LIMIT_MS = 60_000;
const MAX_PARAMETERS = 8_000;
const decoder = new TextDecoder();

/** One SQLite connection. Statements run inside the open transaction, if there is one. */
export class Database implements Disposable {
  #client: Client | undefined;
  #transaction: Transaction | undefined;

  constructor(readonly path: string, private readonly options: DatabaseOptions) {}

  async run(sql: string, args: readonly SqlValue[] = []): Promise<void> {
    await this.#attempt((on) => on.execute({ sql, args: args.map(wellFormed) }));
  }

  async script(sql: string): Promise<void> {
    await this.#attempt((on) => on.executeMultiple(sql));
  }

  /** `into` is the statement up to its VALUES. Many rows in one statement are several times faster than one each. */
  async insert(into: string, rows: readonly (readonly SqlValue[])[]): Promise<void> {
    if (rows.length === 0) return;
    const placeholders = `(${rows[0].map(() => "?").join(",")})`;
    const rowsPerStatement = Math.floor(MAX_PARAMETERS / rows[0].length);
    for (let start = 0; start < rows.length; start += rowsPerStatement) {
      const part = rows.slice(start, start + rowsPerStatement);
      await this.run(`${into} VALUES ${part.map(() => placeholders).join(",")}`, part.flat());
    }
  }

  async delete(table: string, column: string, values: readonly string[]): Promise<void> {
    const sql = `DELETE FROM ${table} WHERE ${column} IN (SELECT value FROM json_each(?))`;
    await this.run(sql, [JSON.stringify(values)]);
  }

  /** The first cell of a query. All reads are of bytes: the client aborts the process on text that isn't UTF-8. */
  async bytes(sql: string, args: readonly SqlValue[] = []): Promise<Uint8Array | undefined> {
    const statement = { sql: `SELECT CAST((${sql}) AS BLOB)`, args: args.map(wellFormed) };
    const cell = (await this.#attempt((on) => on.execute(statement))).rows[0][0];
    return cell === null ? undefined : new Uint8Array(cell as ArrayBuffer);
  }

  /** The first cell of a query, which holds JSON or a number. */
  async json<T>(sql: string, args: readonly SqlValue[] = []): Promise<T | undefined> {
    const bytes = await this.bytes(sql, args);
    try {
      return bytes && JSON.parse(decoder.decode(bytes));
    } catch (cause) {
      throw this.damaged(cause);
    }
  }

  /** The rows of a query with one JSON column. Fetching them as one cell is ten times faster than row by row. */
  async rows<T>(sql: string, args: readonly SqlValue[] = []): Promise<T[]> {
    const joined = `WITH result(item) AS (${sql}) SELECT '[' || group_concat(item) || ']' FROM result`;
    return await this.json<T[]>(joined, args) ?? [];
  }

  /** Runs `work` as one transaction: all of it is kept, or none. */
  async write<T>(work: () => Promise<T>): Promise<T> {
    await this.#begin("write");
    try {
      const result = await work();
      await this.#attempt(() => this.#transaction!.commit());
      return result;
    } finally {
      this.#endTransaction();
    }
  }

  /** From now until `close`, every read sees one state of the file, whatever others write meanwhile. */
  async holdSnapshot(): Promise<void> {
    await this.#begin("deferred");
  }

  /** Moves the write-ahead log into the main file. The client closes too late to do so itself. */
  async checkpoint(): Promise<void> {
    await this.script("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  damaged(cause: unknown): DamagedDatabaseError {
    return new DamagedDatabaseError(`${this.path} is damaged: ${messageOf(cause)}`, {
      cause,
      hint: this.options.damageHint,
    });
  }

  close(): void {
    this.#endTransaction();
    this.#client?.close();
    this.#client = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async #begin(mode: "write" | "deferred"): Promise<void> {
    this.#transaction = await this.#attempt(() => this.#client!.transaction(mode));
  }

  #endTransaction(): void {
    try {
      this.#transaction?.close();
    } catch {
      // SQLite has already rolled back, as it does when the disk is full.
    }
    this.#transaction = undefined;
  }

  async #attempt<T>(action: (on: Client | Transaction) => Promise<T>): Promise<T> {
    const deadline = Date.now() + BUSY_LIMIT_MS;
    while (true) {
      try {
        this.#client ??= await this.#connect();
        return await action(this.#transaction ?? this.#client);
      } catch (error) {
        const retry = /SQLITE_BUSY|database is locked/.test(describe(error)) && !this.#transaction;
        // After SQLITE_BUSY the client reports later writes as done and never commits them: only a new one is safe.
        if (!this.#transaction) this.close();
        if (!retry || Date.now() > deadline) throw await this.#explain(error);
        await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 20));
      }
    }
  }

  async #connect(): Promise<Client> {
    // The client ignores `readonly` and rejects `?mode=ro`, but hands on a SQLite URI that is encoded once more.
    const slashed = Deno.build.os === "windows" ? this.path.replaceAll("\\", "/") : this.path;
    const path = slashed.replace(/[%?#]/g, encodeURIComponent);
    const url = `file:${encodeURIComponent(`file:${path}?mode=${this.options.readOnly ? "ro" : "rwc"}`)}`;
    const { createClient } = await import("@libsql/client/sqlite3");
    // Pragmas hold per connection, so the pool gets exactly one.
    const client = createClient({ url, concurrency: 1, timeout: BUSY_TURN_MS });
    await client.executeMultiple("PRAGMA synchronous = NORMAL; PRAGMA recursive_triggers = ON");
    return client;
  }

  async #explain(cause: unknown): Promise<CraError> {
    if (cause instanceof CraError) return cause;
    const text = describe(cause);
    if (/SQLITE_CORRUPT|SQLITE_NOTADB|malformed|not a database|no such table/.test(text)) return this.damaged(cause);
    const closed = /READONLY|CANTOPEN|readonly|unable to open/i.test(text) && await readOnlyFolder(this.path);
    if (closed) return closed;
    const hint = /SQLITE_BUSY/.test(text)
      ? "Another program is holding this database: close it and try again."
      : undefined;
    return new StateError(`Could not use ${this.path}: ${messageOf(cause)}`, { cause, hint });
  }
}

function describe(error: unknown): string {
  return `${(error as { code?: string }).code} ${messageOf(error)}`;
}

/** A lone surrogate would be stored as invalid UTF-8. */
function wellFormed(value: SqlValue): SqlValue {
  return typeof value === "string" ? value.toWellFormed() : value;
}
