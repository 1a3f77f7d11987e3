import { isTestPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { refine, retrieve } from "../retrieval/retrieve.ts";
import type { RefinementRequest, RetrievalRequest, RetrievalResult } from "../retrieval/types.ts";
import type { Session } from "../store/session.ts";
import type { Brief, TestedEdit } from "./attempt.ts";
import { framesIn } from "./frames.ts";

/** How a model asks for more. */
export const REQUEST_FORM: string =
  '{"status": "insufficient_context", "reason": "…", "missing_files": [], "missing_symbols": [], "missing_tests": []}';

/** A task's context, and the one way to widen it: a request to retrieval through the session. */
export class TaskContext {
  readonly #run: RunContext;
  readonly #request: RetrievalRequest;
  readonly #session: Session;
  readonly #maxLoops: number;
  readonly #asked = new Set<string>();
  #current: RetrievalResult;
  #loops = 0;

  private constructor(
    run: RunContext,
    request: RetrievalRequest,
    maxLoops: number,
    { result, session }: { result: RetrievalResult; session: Session },
  ) {
    this.#run = run;
    this.#request = request;
    this.#maxLoops = maxLoops;
    this.#current = result;
    this.#session = session;
  }

  static async retrieve(run: RunContext, request: RetrievalRequest, maxLoops: number): Promise<TaskContext> {
    return new TaskContext(run, request, maxLoops, await retrieve(run, request));
  }

  get current(): RetrievalResult {
    return this.#current;
  }

  get requested(): ReadonlySet<string> {
    return this.#asked;
  }

  /** `unchanged`: retrieval has nothing more for this request. `exhausted`: no refinement loop is left. */
  async widen(request: RefinementRequest, failure: string): Promise<"widened" | "unchanged" | "exhausted"> {
    const missing = missingItems(request);
    if (missing.every((item) => this.#asked.has(item))) return "unchanged";
    if (this.#loops >= this.#maxLoops) return "exhausted";
    for (const item of missing) this.#asked.add(item);
    this.#run.emit({ type: "refinement.requested", loop: ++this.#loops, reason: request.reason, missing });
    await this.#session.put("refinement_request", request);
    await this.#session.put("attempt_summary", { failure });
    const before = this.#current;
    this.#current = await refine(this.#run, this.#session, this.#request);
    return showsMore(this.#current, before) ? "widened" : "unchanged";
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#session.close();
  }
}

export function missingItems(request: RefinementRequest): string[] {
  return [...request.missing_files, ...request.missing_symbols, ...request.missing_tests];
}

// In backticks, or shaped like no English word: `a/b.py`, `snake_case`, `camelCase`, `call()`.
const CODE_NAME = /`([^`\n]{2,80})`|\b(\w+(?:[_./]\w{2,})+|[A-Za-z][a-z]+[A-Z]\w+|\w+(?=\(\)))/g;

/** Takes the topics that a request names only in its reason as missing too. */
export function withTopics(request: RefinementRequest): RefinementRequest {
  if (missingItems(request).length > 0) return request;
  const names = [...new Set([...request.reason.matchAll(CODE_NAME)].map(([, quoted, bare]) => quoted ?? bare))];
  const isPath = (name: string): boolean => /\/|\.[a-z]{1,4}$/.test(name);
  return { ...request, missing_files: names.filter(isPath), missing_symbols: names.filter((name) => !isPath(name)) };
}

/** Asks for the source files in which a test failed on lines that the model was not shown. */
export function requestFromFailure({ edit, verdict }: TestedEdit, { context, scope }: Brief): RefinementRequest {
  const unseen = framesIn(verdict.failure, scope.root, scope.paths).filter(({ path, line }) =>
    // The lines of an edited file have moved, so they say nothing about what was shown.
    !isTestPath(path) && !edit.changes.some((change) => change.path === path) && !shows(context, path, line)
  );
  return {
    reason: "A test failed in code outside the context.",
    missing_files: [...new Set(unseen.map(({ path }) => path))],
    missing_symbols: [],
    missing_tests: [],
  };
}

function shows({ files }: RetrievalResult, path: string, line: number): boolean {
  return files.some((file) => file.path === path && file.spans.some(([start, end]) => start <= line && line <= end));
}

function showsMore(after: RetrievalResult, before: RetrievalResult): boolean {
  return after.files.some(({ path, spans }) =>
    spans.some(([start, end]) =>
      !before.files.some((file) => file.path === path && file.spans.some(([from, to]) => from <= start && end <= to))
    )
  );
}
