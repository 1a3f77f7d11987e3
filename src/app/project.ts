// The use cases of one repository. Each is loaded when it is first called, with the part of the engine that it needs.
import { relative, sep } from "node:path";
import type { Settings } from "../config/settings.ts";
import { findRepository } from "../git/repository.ts";
import type { PlanResult } from "../planning/types.ts";
import type { RunRecord } from "../store/runs.ts";
import type { ListedThread } from "../threads/types.ts";
import { recoverInterrupted } from "../workspace/recover.ts";
import { completeCall, type ProjectCall, type ScreenCall } from "./call.ts";
import { fillIn } from "./form.ts";
import { ModelPool } from "./model-pool.ts";
import {
  type EnrichRequest,
  type PlanRequest,
  PROJECT,
  type ProjectSettings,
  type QueryRequest,
  type Question,
  type RetrieveRequest,
} from "./requests.ts";
import { readConfig } from "./settings.ts";
import { Thread } from "./thread.ts";
import type { ThreadOptions } from "./thread-requests.ts";
import { Checkout } from "./use-cases/checkout.ts";
import type { EnrichResult } from "./use-cases/enrich.ts";
import type { ListedRun, RunsRequest, StatsResult } from "./use-cases/history.ts";
import type { IndexResult } from "./use-cases/index.ts";
import type { QueryResult } from "./use-cases/query.ts";
import type { RetrieveResult } from "./use-cases/retrieve.ts";
import type { UndoResult } from "./use-cases/undo.ts";

/** Opens the git repository around `dir`. Nothing is indexed or loaded until a call needs it. */
export async function openProject(dir: string, settings: ProjectSettings = {}): Promise<Project> {
  const defaults = fillIn(PROJECT, settings, { prepare: true });
  const repo = await findRepository(dir);
  return new Project(repo, defaults, relative(repo, await Deno.realPath(dir)).replaceAll(sep, "/"));
}

/** Models stay loaded from one call to the next, until it is closed. config.toml is read anew by each call. */
export class Project implements AsyncDisposable {
  /** For the terminal UI's commands. It is no part of the library, and may change. */
  readonly checkout: Checkout = new Checkout((call) => this.#begin(call));
  readonly #models = new ModelPool();

  /** `repo` is the real path of the repository's top folder. */
  constructor(
    readonly repo: string,
    private readonly defaults: ProjectSettings,
    private readonly startedIn: string = "",
  ) {}

  /** Builds or updates the knowledge base. */
  async index(call?: ScreenCall): Promise<IndexResult> {
    return await (await import("./use-cases/index.ts")).index(await this.#begin(call));
  }

  /** Describes each file from its code, or `with_model`. */
  async enrich(request: EnrichRequest = {}, call?: ScreenCall): Promise<EnrichResult> {
    return await (await import("./use-cases/enrich.ts")).enrich(await this.#begin(call), request);
  }

  /** The context for a task. */
  async retrieve(request: RetrieveRequest, call?: ScreenCall): Promise<RetrieveResult> {
    return await (await import("./use-cases/retrieve.ts")).retrieve(await this.#begin(call), request);
  }

  /** Looks up symbols, references and imports. */
  async query<Q extends Question>(request: QueryRequest<Q>, call?: ScreenCall): Promise<QueryResult<Q>> {
    return await (await import("./use-cases/query.ts")).query(await this.#begin(call), request);
  }

  /** Breaks a task into steps that a quorum judges, and edits nothing. */
  async plan(request: PlanRequest, call?: ScreenCall): Promise<PlanResult> {
    return await (await import("./use-cases/plan.ts")).plan(await this.#begin(call), request);
  }

  /** Where questions and tasks are sent: a new thread, or the stored one that `choice` names. */
  thread(choice: ThreadOptions = {}): Thread {
    return new Thread(this.repo, (call) => this.#begin(call), choice);
  }

  /** The stored threads with their turns, the latest first. */
  async threads({ limit = 20 }: { readonly limit?: number } = {}): Promise<ListedThread[]> {
    return await (await import("../threads/find.ts")).listThreads(this.repo, limit);
  }

  /** Reverses the last change that is still applied. */
  async undo(call?: ScreenCall): Promise<UndoResult> {
    const result = await (await import("./use-cases/undo.ts")).undo(await this.#begin(call));
    if (result.undone) await (await import("../threads/find.ts")).noteUndone(this.repo, result.undone);
    return result;
  }

  /** Past runs, the newest first. */
  async runs(
    request: RunsRequest = {},
    call?: ScreenCall,
  ): Promise<(ListedRun & { readonly thread_id: string | null })[]> {
    const runs = await (await import("./use-cases/history.ts")).list(await this.#begin(call), request);
    return await (await import("../threads/find.ts")).withThreadIds(this.repo, runs);
  }

  /** One run with its events, by its id or the start of it. */
  async run(id: string, call?: ScreenCall): Promise<RunRecord> {
    return await (await import("./use-cases/history.ts")).read(await this.#begin(call), id);
  }

  /** Whole runs, the oldest first, one at a time: a log can outgrow memory. */
  async *exportRuns(request: RunsRequest = {}, call?: ScreenCall): AsyncGenerator<RunRecord> {
    yield* (await import("./use-cases/history.ts")).exportAll(await this.#begin(call), request);
  }

  /** Moves the log aside. Returns where to, or null if there is none. */
  async archiveRuns(call?: ScreenCall): Promise<string | null> {
    return await (await import("../store/runs.ts")).archiveRuns((await this.#begin(call)).repo) ?? null;
  }

  /** Sums up recoveries, tokens and cost, of all runs or of those since an ISO time. */
  async stats(since?: string, call?: ScreenCall): Promise<StatsResult> {
    return await (await import("./use-cases/history.ts")).stats(await this.#begin(call), since);
  }

  /** Copies the databases to a folder, and returns the copies' paths. */
  async backup(folder: string, call?: ScreenCall): Promise<string[]> {
    return await (await import("../store/backup.ts")).backUp((await this.#begin(call)).repo, folder);
  }

  /** What config.toml holds; undefined if there is none. */
  config(): Promise<Settings | undefined> {
    return readConfig(this.repo);
  }

  /** Saves settings in config.toml, and returns all that it then holds. */
  async configure(changes: Settings, call?: ScreenCall): Promise<Settings> {
    return await (await import("./use-cases/configure.ts")).configure(await this.#begin(call), changes);
  }

  close(): Promise<void> {
    return this.#models.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Every call first mends what a killed command left. */
  async #begin(given: ScreenCall | undefined): Promise<ProjectCall> {
    const call = completeCall(given);
    const news = this.defaults.no_repair ? [] : await recoverInterrupted(this.repo);
    for (const message of news) call.onEvent({ type: "warning", message });
    return { ...call, repo: this.repo, startedIn: this.startedIn, defaults: this.defaults, models: this.#models };
  }
}
