import { InterruptedError, messageOf, StateError } from "../../core/errors.ts";
import type { Analysis, AnalysisJob } from "./analyse.ts";
import type { WorkerReply } from "./worker.ts";

export interface Analyser extends Disposable {
  analyse(jobs: readonly AnalysisJob[]): Promise<Analysis[]>;
}

/** For so little text that a worker would take longer to start than the work itself. */
export class InlineAnalyser implements Analyser {
  async analyse(jobs: readonly AnalysisJob[]): Promise<Analysis[]> {
    const { analyse } = await import("./analyse.ts");
    const analyses: Analysis[] = [];
    for (const job of jobs) {
      analyses.push(await analyse(job).catch((error) => Promise.reject(parserFailure(job.path, messageOf(error)))));
    }
    return analyses;
  }

  [Symbol.dispose](): void {}
}

/** A thread of its own, started by the first batch. It takes batches in order, and several may wait. */
export class WorkerAnalyser implements Analyser {
  readonly #waiting: { jobs: readonly AnalysisJob[]; answer: PromiseWithResolvers<Analysis[]> }[] = [];
  readonly #interrupt = (): void => this.#failAll(new InterruptedError());
  #worker: Worker | undefined;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener("abort", this.#interrupt);
  }

  analyse(jobs: readonly AnalysisJob[]): Promise<Analysis[]> {
    if (this.signal.aborted) return Promise.reject(new InterruptedError());
    const answer = Promise.withResolvers<Analysis[]>();
    this.#waiting.push({ jobs, answer });
    this.#worker ??= this.#start();
    this.#worker.postMessage(jobs);
    return answer.promise;
  }

  [Symbol.dispose](): void {
    this.signal.removeEventListener("abort", this.#interrupt);
    this.#worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: reply }: MessageEvent<WorkerReply>): void => {
      if ("analyses" in reply) this.#waiting.shift()?.answer.resolve(reply.analyses);
      else this.#failAll(parserFailure(this.#waiting[0]?.jobs[reply.failedJob]?.path, reply.message));
    };
    worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      this.#failAll(parserFailure(this.#waiting[0]?.jobs[0].path, event.message));
    };
    return worker;
  }

  #failAll(error: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { answer } of this.#waiting.splice(0)) answer.reject(error);
  }
}

function parserFailure(path: string | undefined, message: string): StateError {
  return new StateError(`The parser failed${path ? ` at ${path}` : ""}: ${message}`, {
    hint: "The last complete index is intact. If this happens again, list that file in .craignore.",
  });
}
