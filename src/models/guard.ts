// What holds for every provider: the budget of the prompt, and room and a budget for reasoning.
import type { BudgetConfig } from "../core/limits.ts";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import { newId } from "../core/run-context.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";
import { aidOf, Aids, hasAnswer, hasCalls, isAnswered, isRefusal, withMisfiledAnswer } from "./aids.ts";
import { type Backend, LONGEST_CHARACTER } from "./backend.ts";
import { PromptTooLargeError } from "./errors.ts";
import { type Call, Exchange, type Order, type PromptSize } from "./exchange.ts";
import { opensReasoning, profileOf } from "./profile.ts";
import { Carrier } from "./tools/carrier.ts";
import type { Profile } from "./traits.ts";
import type {
  GenerateRequest,
  Message,
  Model,
  ModelCall,
  ModelSettings,
  ProviderName,
  Reply,
  ToolSpec,
} from "./types.ts";

const QUOTING_TOKENS = 8;
const ASKED_TO_THINK = "--think is given";
const CLOSING_SENTENCE = "My time to think is up, so I will now give the answer from what I have.";
/** For the marks around resumed reasoning, and a tokenizer that needs more for it than ours. */
const THOUGHT_MARGIN = { factor: 1.15, tokens: 16 } as const;

export class GuardedModel implements Model {
  readonly provider: ProviderName;
  readonly name: string;
  readonly capabilities: Model["capabilities"];
  readonly profile: Profile;
  readonly concurrency: number;
  readonly #exchange: Exchange;
  readonly #aids: Aids;
  readonly #carrier: Carrier;
  readonly #thinkBudget: number;
  #reasons: boolean;
  #resumes: boolean;

  constructor(
    private readonly backend: Backend,
    private readonly settings: ModelSettings,
    private readonly budget: BudgetConfig,
  ) {
    this.provider = backend.provider;
    this.name = settings.name;
    this.concurrency = backend.concurrency ?? 1;
    this.#resumes = backend.resumes ?? false;
    this.#exchange = new Exchange(backend, settings.name);
    this.#thinkBudget = settings.thinkBudget ?? budget.reservedTokens >> 1;
    const profile = backend.profile ?? profileOf(settings);
    // A reply that is started or constrained for the model leaves it no place to think.
    const without = settings.think ? { prefill: ASKED_TO_THINK, constrain: ASKED_TO_THINK } : profile.without;
    this.#carrier = new Carrier(backend, profile.calling, settings.name);
    this.profile = { ...profile, calling: this.#carrier.calling, without };
    this.#reasons = settings.think || profile.thinking?.value === "always";
    const { prefill, constrain, recite } = backend.capabilities;
    this.#aids = new Aids({
      prefill: prefill && !without.prefill,
      constrain: constrain && !without.constrain,
      ...recite && !without.prefill && { recite },
    }, settings.name);
    this.capabilities = this.#aids.offered;
  }

  async countPrompt(
    messages: readonly Message[],
    prefill?: string,
    call: ModelCall = {},
    tools?: readonly ToolSpec[],
  ): Promise<number> {
    const prompt = {
      messages: this.#cued(messages),
      prefill: this.capabilities.prefill ? prefill : undefined,
      tools: tools?.length ? tools : undefined,
      calling: this.#carrier.calling,
    };
    return (await this.#exchange.measure(prompt, completed(call))).tokens;
  }

  async generate(request: GenerateRequest, given: ModelCall = {}): Promise<Reply> {
    const call = completed(given);
    const order = this.#aids.limit({
      ...request,
      messages: this.#cued(request.messages),
      tools: request.tools?.length ? request.tools : undefined,
      isJson: request.schema !== undefined,
      markup: this.profile.markup,
    });
    const reply = await this.#carrier.withFallback(
      order,
      this.capabilities.constrain && !this.#reasons && !aidOf(order),
      call,
      (order) => this.#aids.withFallback(order, call, (order) => this.#answer(order, call)),
    );
    const sum = (part: "prompt" | "completion"): number => call.spent.reduce((sum, usage) => sum + usage[part], 0);
    return { ...reply, usage: { prompt: sum("prompt"), completion: sum("completion") } };
  }

  async close(): Promise<void> {
    await this.backend.close?.();
  }

  #cued(messages: readonly Message[]): readonly Message[] {
    const { needsCue, markup } = this.profile;
    if (!this.settings.think || !needsCue || !markup || messages[0]?.role !== "system") return messages;
    const cue =
      `Always reason in detail first, step by step, between ${markup.open.trim()} and ${markup.close.trim()}. Then give your answer.`;
    return messages.with(0, { role: "system", content: paragraphs(messages[0].content, cue) });
  }

  async #answer(order: Order, call: Call): Promise<Reply> {
    const size = await this.#exchange.measure(order, call);
    if (size.tokens > this.budget.promptTokens) {
      throw new PromptTooLargeError(
        `The ${order.purpose} prompt has ${size.exact ? "" : "about "}${plural(size.tokens, "token")}, ` +
          `above the budget of ${this.budget.promptTokens}.`,
        { hint: "Raise --context-window, lower --reserved-tokens, or shorten the task." },
      );
    }
    const hadRoom = this.#reasons || order.maxTokens >= this.budget.reservedTokens;
    let reply = withMisfiledAnswer(order, await this.#send(order, size, call));
    // Some models reason though asked not to, and spend a short reply's limit on that. Some servers hide it.
    const isSpent = reply.finish === "cut_off" && reply.text === "" && reply.usage.completion > LONGEST_CHARACTER;
    // Ollama sends nothing at all of a call that is cut off.
    const mayBeCall = hasCalls(reply) || (order.tools && hadRoom);
    if (reply.reasoning.trim() || (isSpent && !mayBeCall)) this.#reasons = true;
    if (reply.toolCalls?.length) return reply;
    if (aidOf(order) && !hasAnswer(order, reply)) return reply;
    if (!hadRoom && this.#reasons && reply.finish === "cut_off") reply = await this.#send(order, size, call);
    // Where a template that we cannot see opens the reasoning, only its end tells it from an answer.
    const neverClosed = this.#reasons && !this.profile.opens && reply.finish === "cut_off" && !reply.reasoning;
    if (neverClosed && !order.prefill && !hasCalls(reply)) reply = { ...reply, text: "", reasoning: reply.text };
    return isAnswered(reply) || !reply.reasoning.trim() ? reply : await this.#conclude(order, reply, size, call);
  }

  /** Gets an answer from reasoning that gave none: by ending it in the model's own words, or by quoting it as notes. */
  async #conclude(order: Order, unanswered: Reply, size: PromptSize, call: Call): Promise<Reply> {
    const notes = clip(unanswered.reasoning.trim().replace(/(?<=[\n.。])[^\n.。]{1,200}$/, ""), this.#thinkBudget);
    const thought = paragraphs(notes, CLOSING_SENTENCE);
    const tokens = Math.ceil(size.tokens + countTokens(thought) * THOUGHT_MARGIN.factor + THOUGHT_MARGIN.tokens);
    const resumes = this.#resumes;
    const ending: Order = resumes ? { ...order, thought } : { ...withNotes(order, notes), think: false };
    if (tokens >= this.budget.maxTokens) return unanswered;
    try {
      const reply = await this.#send({ ...ending, thinkBudget: Infinity }, { tokens, exact: false }, call);
      return { ...reply, reasoning: paragraphs(unanswered.reasoning, reply.reasoning) };
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof PromptTooLargeError)) throw error;
      if (!resumes || !isRefusal(error)) return unanswered;
      this.#resumes = false;
      return await this.#conclude(order, unanswered, size, call);
    }
  }

  #send(order: Order, size: PromptSize, call: Call): Promise<Reply> {
    const { settings, budget, profile } = this;
    const think = order.think ?? settings.think ?? false;
    const wanted = Math.max(order.maxTokens, this.#reasons ? budget.reservedTokens : 0, roomToChoose(order));
    const temperature = order.temperature ?? settings.temperature;
    // Greedy sampling makes a thinking model loop.
    const sampling = this.#reasons && settings.temperature === undefined
      ? { ...profile.sampling, temperature: Math.max(temperature ?? 0, profile.sampling.temperature) }
      : { temperature };
    const neverOpens = order.thought !== undefined || profile.thinking?.value === "never";
    return this.#exchange.send(
      {
        // Reasoning that can be neither turned off nor ended would only start over.
        thinkBudget: think || this.#resumes ? this.#thinkBudget : undefined,
        ...order,
        ...sampling,
        think,
        seed: order.seed ?? settings.seed,
        maxTokens: Math.min(wanted, budget.maxTokens - size.tokens),
        mayReason: this.#reasons && !order.prefill,
        isOpened: neverOpens ? false : opensReasoning(profile, think),
      },
      size,
      call,
    );
  }
}

function completed(call: ModelCall): Call {
  const { signal = new AbortController().signal, emit = () => {}, callId = newId() } = call;
  return { ...call, signal, emit, callId, spent: [] };
}

function withNotes(order: Order, notes: string): Order {
  const last = order.messages.at(-1)!;
  const content = paragraphs(last.content, section("Your notes so far:", notes), "Think no more, and answer now.");
  return { ...order, messages: order.messages.with(-1, { ...last, content }) };
}

/** A constrained model may spell its choice a byte at a time, in quotes and with white space around. */
function roomToChoose({ choices = [] }: GenerateRequest): number {
  return Math.max(0, ...choices.map((choice) => new TextEncoder().encode(choice).length + QUOTING_TOKENS));
}
