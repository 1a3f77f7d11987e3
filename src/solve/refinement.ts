// Solve's side of recovery: it writes what it lacks to the session, at most `max_refinement_loops` times.
import type { Recovered } from "../context/recovery/recovery.ts";
import type { Feedback } from "../context/recovery/types.ts";
import { isTestPath } from "../core/path-kinds.ts";
import type { Escalation, RecoveryTrigger } from "../core/recovery-events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import { showsSpan } from "../retrieval/widen.ts";
import type { Brief, TestedEdit } from "./attempt.ts";
import type { Briefing } from "./briefing.ts";
import { framesIn } from "./frames.ts";

/** How a model asks for more. */
export const REQUEST_FORM: string =
  '{"status": "insufficient_context", "reason": "…", "missing_files": [], "missing_symbols": [], "missing_tests": []}';

/** A run that ends early: the user said so, no plan passed, or a question found nobody to answer it. */
export type Halt = { readonly by: "user" | "quorum" } | { readonly by: "question"; readonly escalation: Escalation };

export class Refinements {
  readonly #run: RunContext;
  readonly #briefing: Briefing;
  #left: number;
  #loops = 0;
  #mayAsk = true;

  constructor(run: RunContext, briefing: Briefing, maxLoops: number) {
    this.#run = run;
    this.#briefing = briefing;
    this.#left = maxLoops;
  }

  /** The names of the definitions that recovery has brought, and the files that it brought whole. */
  get requested(): ReadonlySet<string> {
    const { context, recovery: { pins } } = this.#briefing;
    return new Set(pins.flatMap(({ path, span }) => {
      const shown = context.current.files.find((file) => file.path === path)?.definitions ?? [];
      if (!span) return [path];
      return shown.filter(({ declarationLine, endLine }) => span[0] <= declarationLine && endLine <= span[1])
        .map(({ qualifiedName }) => qualifiedName);
    }));
  }

  answer(request: RefinementRequest, failure: string): Promise<Recovered> {
    return this.#recover("refinement", request, failure);
  }

  /** Asks for the source files in which a test failed on lines that the model was not shown. */
  async followFailure({ edit, verdict }: TestedEdit, { context, scope }: Brief, failure: string): Promise<void> {
    const lines = framesIn(verdict.failure, scope.root, scope.paths).filter(({ path, line }) =>
      // The lines of an edited file have moved, so they say nothing about what was shown.
      !isTestPath(path) && !edit.changes.some((change) => change.path === path) &&
      !showsSpan(context, path, [line, line])
    );
    if (lines.length === 0 || this.#left === 0) return;
    const missing_files = [...new Set(lines.map(({ path }) => path))];
    const request = { reason: "A test failed in code outside the context.", missing_symbols: [], missing_tests: [] };
    await this.#recover("test_failure", { ...request, missing_files, lines }, failure);
  }

  /** Once the user has said to go on without, they are not asked again. */
  async escalate(escalation: Escalation): Promise<"retry" | "continue" | Halt> {
    const settled = this.#mayAsk ? await this.#briefing.recovery.escalate("refinement", escalation) : "continue";
    if (settled === "continue") this.#mayAsk = false;
    return settled === "stop" ? { by: "user" } : settled === "unanswered" ? { by: "question", escalation } : settled;
  }

  async #recover(trigger: RecoveryTrigger, request: RefinementRequest & Feedback, failure: string): Promise<Recovered> {
    const { context: { session }, recovery } = this.#briefing;
    await session.put("refinement_request", request);
    await session.put("attempt_summary", { failure });
    if (this.#left > 0) {
      const { reason } = request;
      this.#run.emit({ type: "refinement.requested", loop: this.#loops + 1, reason, missing: missingItems(request) });
    }
    const recovered = await recovery.recover(trigger, this.#left > 0);
    if (recovered.kind === "retry") [this.#loops, this.#left] = [this.#loops + 1, this.#left - 1];
    return recovered;
  }
}

export function missingItems(request: RefinementRequest): string[] {
  return [...request.missing_files, ...request.missing_symbols, ...request.missing_tests];
}
