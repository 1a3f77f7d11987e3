import type { AskResult } from "../answer/types.ts";
import { UsageError } from "../core/errors.ts";
import { Turns } from "../core/turns.ts";
import type { SolveResult } from "../solve/types.ts";
import type { ThreadLog } from "../threads/log.ts";
import type { ListedThread } from "../threads/types.ts";
import type { ProjectCall, ScreenCall } from "./call.ts";
import type { SolveRequest } from "./requests.ts";
import type { AskRequest, ThreadOptions, TurnOptions, TurnRequest } from "./thread-requests.ts";
import type { Turn } from "./turn.ts";

type Begin = (call: ScreenCall | undefined) => Promise<ProjectCall>;

export type InThread<Result> = Result & { readonly thread_id: string };

/** Questions and tasks in a row. Each starts once the one before it has ended, and knows of those before it. */
export class Thread implements Disposable {
  readonly #turns = new Turns();
  #log: ThreadLog | undefined;
  #held: Disposable | undefined;

  constructor(private readonly repo: string, private readonly begin: Begin, private readonly choice: ThreadOptions) {}

  /** Undefined until it has been opened or sent something. */
  get id(): string | undefined {
    return this.#log?.id;
  }

  /** Gives its turns so far, and keeps every other command out of it until `close`. Without this, only during a turn. */
  open(): Promise<ListedThread> {
    return this.#turns.take(async () => {
      const log = await this.#find({});
      const turns = await log.turns();
      this.#held ??= await log.lock();
      return { thread_id: log.id, turns };
    });
  }

  /** A task that is not solved, or a question without an answer, is a result. Only one that could not be tried throws. */
  send(request: SolveRequest & TurnOptions, call?: ScreenCall): Promise<InThread<SolveResult>>;
  send(request: AskRequest & TurnOptions, call?: ScreenCall): Promise<InThread<AskResult>>;
  send(request: TurnRequest, call?: ScreenCall): Promise<InThread<SolveResult | AskResult>>;
  send(given: TurnRequest, screenCall?: ScreenCall): Promise<InThread<SolveResult | AskResult>> {
    return this.#turns.take(async () => {
      const { continue: latest, resume, attachments = [], ...request } = given;
      if (given.kind !== "solve" && given.kind !== "ask") {
        throw new UsageError(`A thread takes no request of the kind ${request.kind}.`, {
          hint: 'Use kind: "solve" or "ask".',
        });
      }
      const log = await this.#find({ continue: latest, resume });
      const call = await this.begin(screenCall);
      using turn = new (await import("./turn.ts")).Turn(log, request.kind, attachments, this.#held !== undefined);
      // A new thread is nobody else's, and a request that is refused is to leave nothing behind.
      if (await log.exists()) await turn.lock();
      const result = await take(turn, request, call).catch(async (error) => {
        await turn.failed(error);
        throw error;
      });
      return { ...result, thread_id: log.id };
    });
  }

  close(): void {
    this.#held?.[Symbol.dispose]();
    this.#held = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async #find(
    { continue: latest = this.choice.continue, resume = this.choice.resume }: ThreadOptions,
  ): Promise<ThreadLog> {
    return this.#log ??= await (await import("../threads/find.ts")).findThread(this.repo, { continue: latest, resume });
  }
}

async function take(
  turn: Turn,
  request: SolveRequest | AskRequest,
  call: ProjectCall,
): Promise<SolveResult | AskResult> {
  const onEvent: ProjectCall["onEvent"] = (event) => {
    turn.hear(event);
    call.onEvent(event);
  };
  const inTurn = { ...call, turn, onEvent, askUser: turn.overhearing(call.askUser) };
  if (request.kind === "ask") {
    const result = await (await import("./use-cases/ask.ts")).ask(inTurn, request);
    await turn.answered(result);
    return result;
  }
  const result = await (await import("./use-cases/solve.ts")).solve(inTurn, request);
  await turn.solved(result);
  return result;
}
