// One request and its reply, as they go for every provider: retries, events, and the check for truncation.
import { GenerationError, throwIfInterrupted } from "../core/errors.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";
import { type Backend, type BackendRequest, withPrefill } from "./backend.ts";
import { MalformedCallError, PromptTruncatedError } from "./errors.ts";
import { plainSize, PromptEstimator } from "./prompt-size.ts";
import { type Reading, ReplyReader } from "./reply-reader.ts";
import { withRetries } from "./retry.ts";
import { TextCache } from "./text-cache.ts";
import { chatCall, chatMessages, chatTools } from "./tools/chat-form.ts";
import { carried, type Conversation } from "./tools/conversation.ts";
import type { ModelCall, Reply, Usage } from "./types.ts";

/** How long a finished reply waits for its usage, where that is the only sign of what the server read. */
const USAGE_GRACE_MS = 500;
/** No server cuts a prompt to fewer tokens: a lower report is a server that does not count. */
const SMALLEST_WINDOW = 256;

export interface Call extends ModelCall {
  readonly signal: AbortSignal;
  readonly emit: NonNullable<ModelCall["emit"]>;
  readonly callId: string;
  /** Of each exchange that the call has taken. */
  readonly spent: Usage[];
}

export type Order = BackendRequest & Reading;

export interface PromptSize {
  readonly tokens: number;
  readonly exact: boolean;
}

export class Exchange {
  /** Apart, since what a template adds for tools says nothing of other prompts. */
  readonly #estimators = { plain: new PromptEstimator(), tools: new PromptEstimator() };
  /** An agent sizes a prompt and then sends it, and both must come to the same figure. */
  readonly #sizes = new TextCache<PromptSize>();
  #serverPartsReasoning = false;

  constructor(private readonly backend: Backend, private readonly name: string) {}

  async measure(order: Pick<Order, "messages" | "prefill" | "tools" | "calling">, call: Call): Promise<PromptSize> {
    throwIfInterrupted(call.signal);
    const { prefill } = order;
    const { messages, tools } = onTheWire(order);
    const key = order.tools && JSON.stringify([messages, tools, prefill]);
    const known = key && this.#sizes.get(key);
    if (known) return known;
    const counted = await this.backend.count?.(messages, prefill, call, tools);
    const size = {
      tokens: counted ?? this.#estimator(tools).estimate(withPrefill(messages, prefill), tools),
      exact: counted !== undefined,
    };
    return key ? this.#sizes.set(key, size) : size;
  }

  send(order: Order, size: PromptSize, call: Call): Promise<Reply> {
    return withRetries(call, () => this.#sendOnce(order, size, call));
  }

  async #sendOnce(order: Order, size: PromptSize, call: Call): Promise<Reply> {
    const { emit } = call;
    const about = { call_id: call.callId, purpose: order.purpose, model: this.name };
    const started = performance.now();
    emit({ type: "model.started", ...about, prompt_tokens: size.tokens });
    const wire = onTheWire(order);
    const reader = await this.#read(order, wire, size, call);
    const { text, reasoning, callText, usage: reported, cached, replay, end, tokens } = reader;
    const settled = reader.settled();
    const { toolCalls } = settled;
    this.#serverPartsReasoning ||= reader.isPartedByServer;
    const begun = order.prefill ?? order.thought;
    const sent = { ...wire, messages: withPrefill(wire.messages, begun) };
    const usage = {
      prompt: reported.prompt ??
        (size.exact ? size.tokens : this.#estimator(sent.tools).likelySize(sent.messages, sent.tools)),
      completion: reported.completion ?? countTokens(reasoning + text.slice(order.prefill?.length) + callText),
    };
    call.spent.push(usage);
    const finish = end === "complete" ? end : "cut_off";
    const duration_ms = Math.round(performance.now() - started);
    emit({
      type: "model.completed",
      ...about,
      messages: chatMessages(withPrefill(order.messages, begun)),
      ...order.tools && { tools: chatTools(order.tools) },
      reply: order.tools ? settled.text : text,
      ...toolCalls?.length &&
        { tool_calls: toolCalls.map((one) => ({ ...chatCall(one), ...one.fault && { fault: one.fault } })) },
      finish,
      usage: order.tools && cached !== undefined ? { ...usage, cached } : usage,
      duration_ms,
    });
    if (end === "refused") {
      throw new GenerationError(`${this.name} declined to answer, or its server's content filter stopped it.`, {
        hint: "Reword the task, or use another model.",
      });
    }
    if (reported.prompt !== undefined) this.#checkReading(sent, size, reported.prompt);
    return {
      ...settled,
      reasoning: reasoning + settled.reasoning,
      finish,
      usage,
      ...tokens && { tokens },
      ...toolCalls?.length && replay !== undefined && { replay },
    };
  }

  async #read(order: Order, wire: Conversation, size: PromptSize, call: Call): Promise<ReplyReader> {
    const { signal, emit, callId } = call;
    const reading = this.#serverPartsReasoning ? { ...order, isOpened: false } : order;
    const reader = new ReplyReader(reading, (type, text) => emit({ type, call_id: callId, text }));
    // A stop string would end its reasoning too.
    const request = { ...order, messages: wire.messages, tools: wire.tools, ...order.mayReason && { stop: undefined } };
    const hangUp = new AbortController();
    let grace: ReturnType<typeof setTimeout> | undefined;
    try {
      for await (const chunk of this.backend.stream(request, AbortSignal.any([signal, hangUp.signal]), call)) {
        reader.read(chunk);
        if (reader.end && !chunk.end && (size.exact || reader.end === "cut_off")) break;
        if (reader.end) grace ??= setTimeout(() => hangUp.abort(), USAGE_GRACE_MS);
      }
    } catch (error) {
      if (error instanceof MalformedCallError) {
        reader.read({ calls: [{ fault: `the server could not parse it (${error.reason})` }], end: "complete" });
      }
      if (!reader.end) throw error;
    } finally {
      clearTimeout(grace);
      hangUp.abort();
    }
    throwIfInterrupted(signal);
    reader.close();
    return reader;
  }

  #estimator(tools: Conversation["tools"]): PromptEstimator {
    return this.#estimators[tools ? "tools" : "plain"];
  }

  #checkReading({ messages, tools }: Conversation, size: PromptSize, read: number): void {
    if (read < SMALLEST_WINDOW) return;
    const expected = size.exact ? size.tokens : plainSize(messages);
    if (read < expected * (size.exact ? 0.9 : 0.75)) {
      throw new PromptTruncatedError(
        `Suspected truncation: the prompt has about ${
          plural(expected, "token")
        }, but the server of ${this.name} reports having ` +
          `read ${read}, so its reply was not used.`,
      );
    }
    this.#estimator(tools).learn(messages, read, tools);
  }
}

function onTheWire(
  { messages, tools, calling = { way: "text" } }: Pick<Order, "messages" | "tools" | "calling">,
): Conversation {
  return carried({ messages, tools }, calling);
}
