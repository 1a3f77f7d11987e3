import { UsageError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { resolveIndexedPath } from "../knowledge/paths.ts";
import { workingTreeReader } from "../knowledge/source-file.ts";
import { testsOf } from "../knowledge/test-subjects.ts";
import type { Pin } from "../retrieval/pins.ts";
import { buildContext, completion, retrieve } from "../retrieval/retrieve.ts";
import type { RetrievalRequest, RetrievalResult } from "../retrieval/types.ts";
import { showsSpan, widen } from "../retrieval/widen.ts";
import type { Session } from "../store/session.ts";

/** One step of a plan, and the files as the steps before it have left them; undefined where one was deleted. */
export interface Focus {
  readonly description: string;
  readonly files: readonly string[];
  readonly edited: ReadonlyMap<string, Uint8Array | undefined>;
}

/** The user's words beyond the task. */
export interface Beside {
  /** To an earlier run's questions. */
  readonly answers?: readonly string[];
  readonly preamble?: string;
  /** It guides retrieval, and is in no prompt. */
  readonly background?: string;
}

/** What a task's model is shown, and every way to change that. It owns the session, and ends it. */
export class TaskContext implements AsyncDisposable {
  #dropped: readonly string[] = [];
  #focus: Focus | undefined;
  #knowledge: KnowledgeBase | undefined;

  private constructor(
    private readonly run: RunContext,
    public request: RetrievalRequest,
    readonly session: Session,
    private readonly allAnswers: string[],
    private result: RetrievalResult,
    /** The earlier turns and the attachments, ready for a prompt. */
    readonly preamble: string,
    private readonly background: string,
  ) {}

  static async open(run: RunContext, request: RetrievalRequest, beside: Beside = {}): Promise<TaskContext> {
    const { answers = [], preamble = "", background = "" } = beside;
    const task = [request.task, ...answers, background].filter(Boolean).join("\n");
    const { result, session } = await retrieve(run, { ...request, task });
    return new TaskContext(run, request, session, [...answers], result, preamble, background);
  }

  get current(): RetrievalResult {
    return this.result;
  }

  get answers(): readonly string[] {
    return this.allAnswers;
  }

  /** The files that the user does not want shown. */
  get dropped(): readonly string[] {
    return this.#dropped;
  }

  /** What the sources may take. */
  get room(): number {
    return Math.min(this.request.sourceTokens ?? Infinity, this.request.budget.promptTokens);
  }

  async knowledge(): Promise<KnowledgeBase> {
    const fromDisk = workingTreeReader(this.run.repo);
    return this.#knowledge ??= await KnowledgeBase.open(this.run.repo, async (paths) => {
      const edited = this.#focus?.edited;
      return (await fromDisk(paths)).map((bytes, i) => edited?.has(paths[i]) ? edited.get(paths[i])?.slice() : bytes);
    });
  }

  /** The test files of a source file, closest first. */
  async testsOf(path: string): Promise<string[]> {
    const knowledge = await this.knowledge();
    const paths = (await knowledge.files()).map((file) => file.path);
    return testsOf(path, paths, await knowledge.graph(), await knowledge.history());
  }

  async pins(): Promise<readonly Pin[]> {
    return (await this.session.get<{ pins: Pin[] }>("final_context"))?.pins ?? [];
  }

  /** Shows these lines too, within the same budget. */
  async widen(added: readonly Pin[]): Promise<void> {
    const pins = [...added, ...await this.pins()];
    const exclude = [...this.#dropped, ...this.request.exclude ?? []];
    const widening = { current: this.result, pins: this.#stillValid(pins, added), tokens: this.room, exclude };
    const result = await widen(await this.knowledge(), widening);
    this.run.emit(completion(this.request.task, result, this.room));
    await this.#keep(result, pins);
  }

  /** Shows those of these lines that are not shown yet. */
  async ensure(pins: readonly Pin[]): Promise<void> {
    if (pins.some(({ path, span }) => !span || !showsSpan(this.result, path, span))) await this.widen(pins);
  }

  /** Retrieves anew as the user asks. Returns what was wrong with any of the paths. */
  async change(paths: Partial<Record<"pin" | "unpin" | "drop", readonly string[]>>): Promise<string[]> {
    const problems: string[] = [];
    const pin = await this.#resolve(paths.pin, problems);
    const drop = await this.#resolve(paths.drop, problems);
    const loosened = [...pin, ...drop, ...await this.#resolve(paths.unpin, problems)];
    this.#dropped = [...new Set([...this.#dropped, ...drop])].filter((path) => !pin.includes(path));
    await this.#retrieve([
      ...pin.map((path) => ({ path, reason: "chosen by you" })),
      ...(await this.pins()).filter(({ path }) => !loosened.includes(path)),
    ]);
    return problems;
  }

  /** The answer goes into every later prompt, and its words guide retrieval. */
  async addAnswer(text: string): Promise<void> {
    this.allAnswers.push(text);
    await this.#retrieve(await this.pins(), { isNewTask: true });
  }

  /** The same, for a model that can search for itself. */
  remark(text: string): void {
    this.allAnswers.push(text);
  }

  /** From now on the sources take at most this. */
  async narrow(sourceTokens: number): Promise<void> {
    if (sourceTokens >= this.room) return;
    this.request = { ...this.request, sourceTokens };
    if (this.result.used > sourceTokens) await this.#retrieve(await this.pins());
  }

  /** Retrieves for one step of the plan. */
  async focusOn(focus: Focus): Promise<void> {
    this.#focus = focus;
    await this.#retrieve(await this.pins(), { isNewTask: true });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#knowledge?.[Symbol.dispose]();
    await this.session.close();
  }

  async #retrieve(pins: readonly Pin[], { isNewTask = false }: { isNewTask?: boolean } = {}): Promise<void> {
    const knowledge = await this.knowledge();
    const { description, files = [] } = this.#focus ?? {};
    const indexed = (await knowledge.files()).map(({ path }) => path);
    const planned = files.filter((path) => indexed.includes(path) && !this.#dropped.includes(path))
      .map((path) => ({ path, reason: "named by the plan" }));
    const task = [description, this.request.task, ...this.allAnswers, this.background].filter(Boolean).join("\n");
    const isPinned = (path: string): boolean => [...planned, ...pins].some((pin) => pin.path === path);
    const exclude = [...this.#dropped, ...this.request.exclude?.filter((path) => !isPinned(path)) ?? []];
    // The model is not asked again what it has answered.
    const { searchWords, judged } = this.result;
    const request = { ...this.request, task, exclude, searchWords, judged: isNewTask ? undefined : judged };
    await this.#keep(await buildContext(this.run, knowledge, request, [...planned, ...this.#stillValid(pins)]), pins);
  }

  /** The lines of an edited file have moved, so an older pin stands for the whole file. */
  #stillValid(pins: readonly Pin[], fresh: readonly Pin[] = []): Pin[] {
    return pins.map((pin) =>
      this.#focus?.edited.has(pin.path) && !fresh.includes(pin) ? { ...pin, span: undefined } : pin
    );
  }

  async #keep(result: RetrievalResult, pins: readonly Pin[]): Promise<void> {
    this.result = result;
    await this.session.put("final_context", { context: result.context, pins });
  }

  async #resolve(given: readonly string[] = [], problems: string[]): Promise<string[]> {
    const paths: string[] = [];
    for (const path of given) {
      try {
        paths.push(await resolveIndexedPath(await this.knowledge(), path));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        problems.push(`${error.message} ${error.hint}`);
      }
    }
    return paths;
  }
}
