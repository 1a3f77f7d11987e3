import { UsageError } from "../core/errors.ts";
import { Turns } from "../core/turns.ts";
import type { SolveResult } from "../solve/types.ts";
import type { ProjectCall, ScreenCall } from "./call.ts";
import type { SolveRequest } from "./requests.ts";

type Begin = (call: ScreenCall | undefined) => Promise<ProjectCall>;

/** Tasks in a row: each starts once the one before it has ended, from the files as that one left them. */
export class Thread {
  readonly #turns = new Turns();

  constructor(private readonly begin: Begin) {}

  /** A task that is not solved is a result. Only one that could not be tried throws. */
  send(request: SolveRequest, call?: ScreenCall): Promise<SolveResult> {
    return this.#turns.take(async () => {
      if (request.kind !== "solve") {
        throw new UsageError(`A thread takes no request of the kind ${request.kind}.`, { hint: 'Use kind: "solve".' });
      }
      return await (await import("./use-cases/solve.ts")).solve(await this.begin(call), request);
    });
  }
}
