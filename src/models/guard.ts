// What holds for every provider: the budget, retries, truncation checks and the events.
import { GenerationError, throwIfInterrupted } from "../core/errors.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";
import { type Backend, type OpenOptions, withPrefill } from "./backend.ts";
import { PromptTooLargeError, PromptTruncatedError } from "./errors.ts";
import { plainSize, PromptEstimator } from "./prompt-size.ts";
import { ReplyReader } from "./reply-reader.ts";
import { withRetries } from "./retry.ts";
import type { GenerateRequest, Message, Model, ProviderName, Reply } from "./types.ts";

/** How long a finished reply waits for its usage, where that is the only sign of what the server read. */
const USAGE_GRACE_MS = 500;
/** No server cuts a prompt to fewer tokens: a lower report is a server that does not count. */
const SMALLEST_WINDOW = 256;
const QUOTING_TOKENS = 8;

interface PromptSize {
  readonly tokens: number;
  readonly exact: boolean;
}

export class GuardedModel implements Model {
  readonly provider: ProviderName;
  readonly name: string;
  readonly capabilities: Model["capabilities"];
  readonly concurrency: number;
  readonly #backend: Backend;
  readonly #options: OpenOptions;
  readonly #estimator = new PromptEstimator();
  #reasons: boolean;

  constructor(backend: Backend, options: OpenOptions) {
    this.provider = backend.provider;
    this.name = options.settings.name;
    this.#reasons = options.settings.think ?? false;
    // A reply that is started or constrained for the model leaves it no place to think.
    this.capabilities = this.#reasons ? { prefill: false, constrain: false } : backend.capabilities;
    this.concurrency = backend.concurrency ?? 1;
    this.#backend = backend;
    this.#options = options;
  }

  async countPrompt(messages: readonly Message[], prefill?: string): Promise<number> {
    return (await this.#measure(messages, this.capabilities.prefill ? prefill : undefined)).tokens;
  }

  async generate(asked: GenerateRequest): Promise<Reply> {
    const { run, budget } = this.#options;
    const request = this.#supported(asked);
    const size = await this.#measure(request.messages, request.prefill);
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
      return withRetries(run, () => this.#exchange({ ...request, maxTokens }, size));
    };
    const knewOfReasoning = this.#reasons;
    const reply = await send();
    // Some models reason though asked not to, and spend a short reply's limit on that.
    const starved = this.#reasons && !knewOfReasoning && request.maxTokens < budget.reservedTokens;
    return starved && reply.finish === "cut_off" ? await send() : reply;
  }

  async close(): Promise<void> {
    await this.#backend.close?.();
  }

  #supported(request: GenerateRequest): GenerateRequest {
    const { temperature, seed } = this.#options.settings;
    return {
      ...request,
      ...this.capabilities.prefill ? {} : { prefill: undefined },
      ...this.capabilities.constrain ? {} : { choices: undefined, schema: undefined },
      ...this.capabilities.recite ? {} : { recite: undefined },
      temperature: request.temperature ?? temperature,
      seed: request.seed ?? seed,
    };
  }

  async #measure(messages: readonly Message[], prefill: string | undefined): Promise<PromptSize> {
    throwIfInterrupted(this.#options.run.signal);
    const counted = await this.#backend.count?.(messages, prefill);
    return {
      tokens: counted ?? this.#estimator.estimate(withPrefill(messages, prefill)),
      exact: counted !== undefined,
    };
  }

  async #exchange(request: GenerateRequest, size: PromptSize): Promise<Reply> {
    const { emit } = this.#options.run;
    const call = { purpose: request.purpose, model: this.name };
    const started = performance.now();
    emit({ type: "model.started", ...call, prompt_tokens: size.tokens });
    const { text, reasoning, usage: reported, end, tokens } = await this.#read(request, size);
    if (reasoning) this.#reasons = true;
    const sent = withPrefill(request.messages, request.prefill);
    const usage = {
      prompt: reported.prompt ?? (size.exact ? size.tokens : this.#estimator.likelySize(sent)),
      completion: reported.completion ?? countTokens(reasoning + text.slice(request.prefill?.length)),
    };
    const finish = end === "complete" ? end : "cut_off";
    const duration_ms = Math.round(performance.now() - started);
    emit({ type: "model.completed", ...call, messages: sent, reply: text, finish, usage, duration_ms });
    if (end === "refused") {
      throw new GenerationError(`${this.name} declined to answer, or its server's content filter stopped it.`, {
        hint: "Reword the task, or use another model.",
      });
    }
    if (reported.prompt !== undefined) this.#checkReading(sent, size, reported.prompt);
    return { text, finish, usage, ...tokens && { tokens } };
  }

  async #read(request: GenerateRequest, size: PromptSize): Promise<ReplyReader> {
    const { run } = this.#options;
    const reader = new ReplyReader(request, run.emit);
    const hangUp = new AbortController();
    let grace: ReturnType<typeof setTimeout> | undefined;
    try {
      for await (const chunk of this.#backend.stream(request, AbortSignal.any([run.signal, hangUp.signal]))) {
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
    throwIfInterrupted(run.signal);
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

/** A constrained model may spell its choice a byte at a time, in quotes and with white space around. */
function roomToChoose({ choices = [] }: GenerateRequest): number {
  return Math.max(0, ...choices.map((choice) => new TextEncoder().encode(choice).length + QUOTING_TOKENS));
}
