// Solve's side of recovery: it writes what it lacks to the session, at most `max_refinement_loops` times.
import type { PreparedTask } from "../context/prepared-task.ts";
import type { Recovered } from "../context/recovery/recovery.ts";
import type { Feedback } from "../context/recovery/types.ts";
import { isTestPath } from "../core/path-kinds.ts";
import type { Escalation, RecoveryTrigger } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import { showsSpan } from "../retrieval/widen.ts";
import { framesIn } from "../validation/frames.ts";
import type { AttemptHistory } from "./history.ts";
import type { Attempt, TestedEdit } from "./strategies/strategy.ts";

/** A run that ends early: the user said so, no plan passed, or a question found nobody to answer it. */
export type Halt = { readonly by: "user" | "quorum" } | { readonly by: "question"; readonly escalation: Escalation };

/** A request for context that brought nothing. */
export interface Unmet {
  readonly kind: "unmet";
  readonly request: RefinementRequest;
  /** Absent where the request named nothing. */
  readonly impasse?: Escalation;
  readonly halt?: Halt;
}

export class Refinements {
  #loops = 0;
  #mayAsk = true;

  constructor(
    private readonly run: RunContext,
    private readonly prepared: PreparedTask,
    private readonly history: AttemptHistory,
    private readonly maxLoops: number,
  ) {}

  /** The names of the definitions that recovery has brought, and the files that it brought whole. */
  get requested(): ReadonlySet<string> {
    const { context, recovery: { pins } } = this.prepared;
    return new Set(pins.flatMap(({ path, span }) => {
      const shown = context.current.files.find((file) => file.path === path)?.definitions ?? [];
      if (!span) return [path];
      return shown.filter(({ declarationLine, endLine }) => span[0] <= declarationLine && endLine <= span[1])
        .map(({ qualifiedName }) => qualifiedName);
    }));
  }

  /** Undefined once the prompt has something new, from the repository or from the user. */
  async meet(request: RefinementRequest, failure: string): Promise<Unmet | undefined> {
    const recovered = await this.#recover("refinement", request, failure);
    if (recovered.kind === "retry") return undefined;
    if (recovered.kind === "nothing_asked") return { kind: "unmet", request };
    const { escalation } = recovered;
    const unmet: Unmet = { kind: "unmet", request, impasse: escalation };
    // A tiny model asks for more even with the right code before it, so it uses up its attempts first.
    if (!this.#mayAsk || (this.prepared.size === "tiny" && this.history.left > 1)) return unmet;
    const settled = await this.prepared.recovery.escalate("refinement", escalation);
    if (settled === "retry") return undefined;
    if (settled !== "continue") {
      return { ...unmet, halt: settled === "stop" ? { by: "user" } : { by: "question", escalation } };
    }
    // Told to go on without, it asks no more. That would mean nothing if this attempt were the last.
    this.#mayAsk = false;
    this.history.allowOneMore();
    return unmet;
  }

  /** Asks for the source files in which a test failed on lines that the model was not shown. */
  async followFailure({ edit, verdict }: TestedEdit, { context, scope }: Attempt, failure: string): Promise<void> {
    const lines = framesIn(verdict.failure, scope.root, scope.paths).filter(({ path, line }) =>
      // The lines of an edited file have moved, so they say nothing about what was shown.
      !isTestPath(path) && !edit.changes.some((change) => change.path === path) &&
      !showsSpan(context, path, [line, line])
    );
    if (lines.length === 0 || this.#loops === this.maxLoops) return;
    const missing_files = [...new Set(lines.map(({ path }) => path))];
    const request = { reason: "A test failed in code outside the context.", missing_symbols: [], missing_tests: [] };
    await this.#recover("test_failure", { ...request, missing_files, lines }, failure);
  }

  async #recover(trigger: RecoveryTrigger, request: RefinementRequest & Feedback, failure: string): Promise<Recovered> {
    const { context: { session }, recovery } = this.prepared;
    await session.put("refinement_request", request);
    await session.put("attempt_summary", { failure });
    const mayRetry = this.#loops < this.maxLoops;
    if (mayRetry) {
      const missing = [...request.missing_files, ...request.missing_symbols, ...request.missing_tests];
      this.run.emit({ type: "refinement.requested", loop: this.#loops + 1, reason: request.reason, missing });
    }
    const recovered = await recovery.recover(trigger, mayRetry);
    if (recovered.kind === "retry") this.#loops++;
    return recovered;
  }
}
