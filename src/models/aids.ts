// A begun reply, a constraint and a recital are aids: where one fails, the call goes on without it.
import { RejectedError, TransientError } from "./errors.ts";
import type { Call, Order } from "./exchange.ts";
import { parseJson } from "./json.ts";
import type { Model, Reply } from "./types.ts";

type Capabilities = Model["capabilities"];

const WORDS: Readonly<Record<keyof Capabilities, string>> = {
  prefill: "a begun reply",
  constrain: "a constrained reply",
  recite: "a recital",
};

export class Aids {
  /** One object for the model's life, so that all who hold it see an aid go. */
  readonly offered: { -readonly [Aid in keyof Capabilities]: boolean };

  constructor(offered: Capabilities, private readonly name: string) {
    this.offered = { ...offered };
  }

  /** Without the aids that are not offered. */
  limit(order: Order): Order {
    const { prefill, constrain, recite } = this.offered;
    return {
      ...order,
      ...!prefill && { prefill: undefined },
      ...!constrain && { choices: undefined, schema: undefined },
      ...!recite && { recite: undefined },
    };
  }

  /** An aid is given up for good only once the same call has worked without it. */
  async withFallback(order: Order, call: Call, send: (order: Order) => Promise<Reply>): Promise<Reply> {
    const aid = aidOf(order);
    if (!aid) return await send(order);
    let fault: string | undefined;
    try {
      const reply = await send(order);
      if (aid === "recite" ? reply.tokens : hasAnswer(order, reply)) return reply;
      // A connection that drops before the first token says nothing of the aid.
      if (aid === "recite" || reply.finish === "complete" || reply.usage.completion > 0 || reply.reasoning) {
        fault = "came back empty";
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;
      fault = `was refused (${error instanceof RejectedError ? error.reason : error.message})`;
    }
    const reply = aid === "recite"
      ? { text: "", reasoning: "", finish: "cut_off" as const, usage: { prompt: 0, completion: 0 } }
      : await send({ ...order, prefill: undefined, choices: undefined, schema: undefined });
    if (fault && this.offered[aid] && (aid === "recite" || isAnswered(reply))) {
      this.offered[aid] = false;
      if (aid === "prefill") this.offered.recite &&= false;
      call.emit({ type: "warning", message: `With ${this.name}, ${WORDS[aid]} ${fault}, so cra goes on without.` });
    }
    return reply;
  }
}

/** Some servers answer 500 or 502 to what they cannot do, which by now has been retried in vain. */
export function isRefusal(error: unknown): error is RejectedError | TransientError {
  return error instanceof RejectedError || (error instanceof TransientError && [500, 502].includes(error.status ?? 0));
}

export function aidOf({ recite, prefill, choices, schema }: Order): keyof Capabilities | undefined {
  return recite ? "recite" : prefill ? "prefill" : choices || schema ? "constrain" : undefined;
}

/** A call is an answer, even one that the limit cut off. */
export function hasCalls({ toolCalls, isCallCut }: Reply): boolean {
  return !!toolCalls?.length || isCallCut === true;
}

export function isAnswered(reply: Reply): boolean {
  return reply.text.trim() !== "" || hasCalls(reply);
}

export function hasAnswer({ prefill = "", stop }: Order, reply: Reply): boolean {
  if (hasCalls(reply)) return true;
  const { text, reasoning, finish } = reply;
  const written = text.startsWith(prefill) ? text.slice(prefill.length) : text;
  // A begun line may rightly end where it stands.
  return written.trim() !== "" || (prefill !== "" && stop !== undefined && finish === "complete" && !reasoning.trim());
}

/** Some servers file a constrained reply as reasoning. It is the answer if it is what the constraint allows, and no more. */
export function withMisfiledAnswer({ choices, schema, tools }: Order, reply: Reply): Reply {
  const filed = reply.reasoning.trim();
  if (reply.text.trim() || !filed || tools) return reply;
  const json = parseJson(filed);
  const text = choices?.find((choice) => choice === filed || choice === json) ??
    (schema && typeof json === "object" && json !== null ? filed : undefined);
  return text === undefined ? reply : { text, reasoning: "", finish: "complete", usage: reply.usage };
}
