// A thread on disk: a file of JSON lines that only grows, so that a kill loses at most the line being written.
import { join } from "node:path";
import { StateError, UsageError } from "../core/errors.ts";
import { exists, ifExists } from "../core/files.ts";
import { shortId } from "../core/format.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import { parseJson } from "../models/json.ts";
import { tryLock } from "../workspace/lock.ts";
import type { Asked, Ended, Turn } from "./types.ts";

export type Entry =
  | { readonly type: "asked" } & Asked
  | { readonly type: "ended"; readonly task_id: string } & Ended
  | { readonly type: "undone"; readonly task_id: string };

/** Stated by each file's first line. */
const FORMAT = 1;
const FILE_NAME = /^([0-9a-f-]{36})\.jsonl$/;

export class ThreadLog {
  readonly #file: string;

  constructor(private readonly repo: string, readonly id: string) {
    this.#file = join(folderOf(repo), `${id}.jsonl`);
  }

  /** The one that was last asked something comes first. */
  static async all(repo: string, since: Date = new Date(0)): Promise<ThreadLog[]> {
    const found: { id: string; time: number }[] = [];
    for (const { name, isFile } of await ifExists(Array.fromAsync(Deno.readDir(folderOf(repo)))) ?? []) {
      const id = isFile ? FILE_NAME.exec(name)?.[1] : undefined;
      const time = id && (await ifExists(Deno.stat(join(folderOf(repo), name))))?.mtime?.getTime();
      if (id && time && time >= since.getTime()) found.push({ id, time });
    }
    return found.sort((a, b) => b.time - a.time).map(({ id }) => new ThreadLog(repo, id));
  }

  /** True also of one that was never asked anything, of which only the lock file tells. */
  static async wasOpened(repo: string, id: string): Promise<boolean> {
    const isThere = (ending: string): Promise<boolean> => exists(join(folderOf(repo), `${id}.${ending}`));
    return FILE_NAME.test(`${id}.jsonl`) && (await isThere("jsonl") || await isThere("lock"));
  }

  exists(): Promise<boolean> {
    return exists(this.#file);
  }

  /** Keeps every other command out of this thread, until it is disposed of or the process ends. */
  async lock(): Promise<Disposable> {
    await ensureStateDir(this.repo);
    await Deno.mkdir(folderOf(this.repo), { recursive: true });
    const lock = tryLock(this.#file.replace(/jsonl$/, "lock"));
    if (lock) return lock;
    throw new UsageError(`The thread ${shortId(this.id)} is in use by another cra.`, {
      hint: "Go on there, start a new thread, or pick another from `cra runs` with --resume ID.",
    });
  }

  async turns(): Promise<Turn[]> {
    // A kill may have cut a character in two, and a power cut may have left zeros.
    const text = new TextDecoder().decode(await ifExists(Deno.readFile(this.#file))).replaceAll("\0", "");
    const lines = text.split("\n").map((line) => Object(parseJson(line)));
    if (lines[0].format > FORMAT) {
      throw new StateError(`The thread ${shortId(this.id)} has format ${lines[0].format}, from a later cra.`, {
        hint: "Upgrade cra, or start a new thread.",
      });
    }
    const turns = new Map<string, Turn>();
    for (const { type, ...entry } of lines) {
      const turn = turns.get(entry.task_id);
      if (type === "asked" && typeof entry.text === "string") turns.set(entry.task_id, entry);
      else if (turn && type === "ended") turns.set(turn.task_id, { ...turn, ended: entry, undone: false });
      else if (turn && type === "undone") turns.set(turn.task_id, { ...turn, undone: true });
    }
    return [...turns.values()];
  }

  async append(entry: Entry): Promise<void> {
    const old = await ifExists(Deno.stat(this.#file));
    const header = old?.size ? "" : JSON.stringify({ format: FORMAT, thread_id: this.id });
    // Each entry starts its line itself, in case the last one was cut off.
    await Deno.writeTextFile(this.#file, `${header}\n${JSON.stringify(entry)}`, { append: true, mode: 0o600 });
    if (entry.type === "undone" && old?.mtime) await Deno.utime(this.#file, old.mtime, old.mtime);
  }
}

function folderOf(repo: string): string {
  return join(stateDir(repo), "threads");
}
