// What holds for every provider: the budget, retries, truncation checks and the events.
import { GenerationError, throwIfInterrupted } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { newId } from "../core/run-context.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";
import { type Backend, withPrefill } from "./backend.ts";
import { PromptTooLargeError, PromptTruncatedError } from "./errors.ts";
import { plainSize, PromptEstimator } from "./prompt-size.ts";
import type { Expected } from "./reasoning.ts";
import { ReplyReader } from "./reply-reader.ts";
import { withRetries } from "./retry.ts";
import type { GenerateRequest, Message, Model, ModelCall, ModelSettings, ProviderName, Reply } from "./types.ts";

/** How long a finished reply waits for its usage, where that is the only sign of what the server read. */
const USAGE_GRACE_MS = 500;
/** No server cuts a prompt to fewer tokens: a lower report is a server that does not count. */
const SMALLEST_WINDOW = 256;
const QUOTING_TOKENS = 8;

type Call = ModelCall & Required<Omit<ModelCall, "taskId">>;
/** `isJson` holds even where the server cannot be held to the schema. */
type Supported = GenerateRequest & Expected;

interface PromptSize {
  readonly tokens: number;
  readonly exact: boolean;
}

export class GuardedModel implements Model {
  readonly provider: ProviderName;
  readonly name: string;
  readonly capabilities: Model["capabilities"];
  readonly concurrency: number;
  readonly #estimator = new PromptEstimator();
  #reasons: boolean;

  constructor(
    private readonly backend: Backend,
    private readonly settings: ModelSettings,
    private readonly budget: BudgetConfig,
  ) {
    this.provider = backend.provider;
    this.name = settings.name;
    this.#reasons = settings.think ?? false;
    // A reply that is started or constrained for the model leaves it no place to think.
    this.capabilities = this.#reasons ? { prefill: false, constrain: false } : backend.capabilities;
    this.concurrency = backend.concurrency ?? 1;
  }

  async countPrompt(messages: readonly Message[], prefill?: string, call: ModelCall = {}): Promise<number> {
    return (await this.#measure(messages, this.capabilities.prefill ? prefill : undefined, completed(call))).tokens;
  }

  async generate(asked: GenerateRequest, given: ModelCall = {}): Promise<Reply> {
    const [call, budget] = [completed(given), this.budget];
    const request = this.#supported(asked);
    const size = await this.#measure(request.messages, request.prefill, call);
    if (size.tokens > budget.promptTokens) {
      throw new PromptTooLargeError(
        `The ${request.purpose} prompt has ${size.exact ? "" : "about "}${plural(size.tokens, "token")}, ` +
          `above the budget of ${budget.promptTokens}.`,
        { hint: "Raise --context-window, lower --reserved-tokens, or shorten the task." },
      );
    }
    const send = (): Promise<Reply> => {
      const wanted = Math.max(request.maxTokens, this.#reasons ? budget.reservedTokens : 0, roomToChoose(request));
      const maxTokens = Math.min(wanted, budget.maxTokens - size.tokens);
      return withRetries(call, () => this.#exchange({ ...request, maxTokens }, size, call));
    };
    const knewOfReasoning = this.#reasons;
    const reply = await send();
    // Some models reason though asked not to, and spend a short reply's limit on that.
    const starved = this.#reasons && !knewOfReasoning && request.maxTokens < budget.reservedTokens;
    return starved && reply.finish === "cut_off" ? await send() : reply;
  }

  async close(): Promise<void> {
    await this.backend.close?.();
  }

  #supported(request: GenerateRequest): Supported {
    const { temperature, seed } = this.settings;
    return {
      ...request,
      isJson: request.schema !== undefined,
      ...this.capabilities.prefill ? {} : { prefill: undefined },
      ...this.capabilities.constrain ? {} : { choices: undefined, schema: undefined },
      ...this.capabilities.recite ? {} : { recite: undefined },
      temperature: request.temperature ?? temperature,
      seed: request.seed ?? seed,
    };
  }

  async #measure(messages: readonly Message[], prefill: string | undefined, call: Call): Promise<PromptSize> {
    throwIfInterrupted(call.signal);
    const counted = await this.backend.count?.(messages, prefill, call);
    return {
      tokens: counted ?? this.#estimator.estimate(withPrefill(messages, prefill)),
      exact: counted !== undefined,
    };
  }

  async #exchange(request: Supported, size: PromptSize, call: Call): Promise<Reply> {
    const { emit } = call;
    const about = { call_id: call.callId, purpose: request.purpose, model: this.name };
    const started = performance.now();
    emit({ type: "model.started", ...about, prompt_tokens: size.tokens });
    const reader = await this.#read(request, size, call);
    const { text, reasoning, usage: reported, end, tokens } = reader;
    if (reasoning) this.#reasons = true;
    const sent = withPrefill(request.messages, request.prefill);
    const usage = {
      prompt: reported.prompt ?? (size.exact ? size.tokens : this.#estimator.likelySize(sent)),
      completion: reported.completion ?? countTokens(reasoning + text.slice(request.prefill?.length)),
    };
    const finish = end === "complete" ? end : "cut_off";
    const duration_ms = Math.round(performance.now() - started);
    emit({ type: "model.completed", ...about, messages: sent, reply: text, finish, usage, duration_ms });
    if (end === "refused") {
      throw new GenerationError(`${this.name} declined to answer, or its server's content filter stopped it.`, {
        hint: "Reword the task, or use another model.",
      });
    }
    if (reported.prompt !== undefined) this.#checkReading(sent, size, reported.prompt);
    const parted = reader.parted();
    return { ...parted, reasoning: reasoning + parted.reasoning, finish, usage, ...tokens && { tokens } };
  }

  async #read(request: Supported, size: PromptSize, call: Call): Promise<ReplyReader> {
    const { signal, emit, callId } = call;
    const reader = new ReplyReader(request, (type, text) => emit({ type, call_id: callId, text }));
    const hangUp = new AbortController();
    let grace: ReturnType<typeof setTimeout> | undefined;
    try {
      for await (const chunk of this.backend.stream(request, AbortSignal.any([signal, hangUp.signal]), call)) {
        reader.read(chunk);
        if (reader.end && !chunk.end && size.exact) break;
        if (reader.end) grace ??= setTimeout(() => hangUp.abort(), USAGE_GRACE_MS);
      }
    } catch (error) {
      if (!reader.end) throw error;
    } finally {
      clearTimeout(grace);
      hangUp.abort();
    }
    throwIfInterrupted(signal);
    return reader;
  }

  #checkReading(sent: readonly Message[], size: PromptSize, read: number): void {
    if (read < SMALLEST_WINDOW) return;
    const expected = size.exact ? size.tokens : plainSize(sent);
    if (read < expected * (size.exact ? 0.9 : 0.75)) {
      throw new PromptTruncatedError(
        `Suspected truncation: the prompt has about ${plural(expected, "token")}, but the server reports having ` +
          `read ${read}, so its reply was not used.`,
      );
    }
    this.#estimator.learn(sent, read);
  }
}

function completed(call: ModelCall): Call {
  const { signal = new AbortController().signal, emit = () => {}, callId = newId() } = call;
  return { ...call, signal, emit, callId };
}

/** A constrained model may spell its choice a byte at a time, in quotes and with white space around. */
function roomToChoose({ choices = [] }: GenerateRequest): number {
  return Math.max(0, ...choices.map((choice) => new TextEncoder().encode(choice).length + QUOTING_TOKENS));
}
