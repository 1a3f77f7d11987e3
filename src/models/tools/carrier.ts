// How tools travel to one model. A way that is refused gives place to a plainer one, as an aid does.
import { isRefusal } from "../aids.ts";
import type { Backend } from "../backend.ts";
import { RejectedError } from "../errors.ts";
import type { Call, Order } from "../exchange.ts";
import type { Calling } from "../traits.ts";
import type { Reply } from "../types.ts";
import { callSchema } from "./grammar.ts";

interface Step {
  readonly calling: Calling;
  /** Whether the server is asked to hold the reply to a call, or calls to their schemas. */
  readonly holds: boolean;
}

const AS_TEXT: Calling = { way: "text", spelling: "json" };

export class Carrier {
  #step: Step;

  constructor(private readonly backend: Backend, known: Calling | undefined, private readonly name: string) {
    const calling = !backend.takesTools || known?.way === "text" ? AS_TEXT : known ?? { way: "native" };
    this.#step = { calling, holds: true };
  }

  get calling(): Calling {
    return this.#step.calling;
  }

  /** A plainer step is kept only once the same call has worked with it. `mayConstrain`: the reply may be held from its start. */
  async withFallback(
    order: Order,
    mayConstrain: boolean,
    call: Call,
    send: (order: Order) => Promise<Reply>,
  ): Promise<Reply> {
    const first = this.#step;
    const ordered = this.#ordered(order, first, mayConstrain);
    try {
      return await send(ordered);
    } catch (refusal) {
      if (!order.tools || !isRefusal(refusal)) throw refusal;
      const steps = plainerThan(first, ordered);
      // Trouble that was retried in vain gets one more try, not one for each step.
      for (const step of refusal instanceof RejectedError ? steps : steps.slice(-1)) {
        const reply = await send(this.#ordered(order, step, mayConstrain)).catch((error) => {
          if (!isRefusal(error)) throw error;
        });
        if (!reply) continue;
        if (this.#step === first) {
          this.#keep(step, refusal instanceof RejectedError ? refusal.reason : refusal.message, call);
        }
        return reply;
      }
      throw refusal;
    }
  }

  #keep(step: Step, reason: string, call: Call): void {
    const { way } = this.calling;
    this.#step = step;
    if (step.calling.way === "strict" && way !== "strict") return;
    const [what, instead] = step.calling.way === way
      ? ["a constrained call was", "goes on without"]
      : ["tools were", "sends them as text"];
    call.emit({ type: "warning", message: `With ${this.name}, ${what} refused (${reason}), so cra ${instead}.` });
  }

  #ordered(order: Order, { calling, holds }: Step, mayConstrain: boolean): Order {
    const { tools } = order;
    if (!tools) return { ...order, calling };
    const mustCall = holds && order.mustCall;
    const isFree = !holds || !mayConstrain;
    if (this.backend.holdsCalls?.(calling)) return { ...order, calling, mustCall, heldTo: isFree ? undefined : tools };
    const bySchema = mustCall && !isFree && calling.way === "text";
    return { ...order, calling, mustCall, ...bySchema && { schema: callSchema(tools) } };
  }
}

function plainerThan({ calling, holds }: Step, { messages, mustCall, heldTo }: Order): Step[] {
  const hasCalls = messages.some(({ toolCalls }) => toolCalls?.length);
  return [
    ...calling.way === "native" && hasCalls ? [{ calling: { ...calling, way: "strict" as const }, holds }] : [],
    ...mustCall || heldTo ? [{ calling, holds: false }] : [],
    ...calling.way === "text" ? [] : [{ calling: AS_TEXT, holds: holds && !heldTo }],
  ];
}
