import { countTokens } from "../core/tokens.ts";
import { TextCache } from "./text-cache.ts";
import type { Message, ToolSpec } from "./types.ts";

/** Before any reply. On source code, common tokenizers need up to a third more tokens than o200k_base. */
const FIRST_RATIO = 1.35;
const HEADROOM = 1.08;
/** Role markers, and the system prompt that a chat template may add. */
const TOKENS_PER_MESSAGE = 6;
const TOKENS_PER_PROMPT = 32;
/** The marks around a call or a result. */
const TOKENS_PER_CALL = 20;
/** What a template says of tools, and the space in which it sets out each, until a server has reported on it. */
const TOOL_FRAMING = { preamble: 300, each: 30 } as const;
/** The ratio of a shorter prompt says more about the template than about the tokenizer. */
const SMALLEST_SAMPLE = 200;

type Tools = readonly ToolSpec[] | undefined;

/** Sizes prompts for a model that cannot be asked, learning its tokenizer's appetite from the usage it reports. */
export class PromptEstimator {
  #learnedRatio: number | undefined;
  #last: { readonly base: number; readonly reported: number } | undefined;

  estimate(messages: readonly Message[], tools?: Tools): number {
    const [base, ratio, last] = [baseSize(messages, tools), this.#learnedRatio, this.#last];
    if (ratio === undefined) {
      const preamble = tools ? TOOL_FRAMING.preamble + TOOL_FRAMING.each * tools.length : 0;
      return Math.ceil(base * FIRST_RATIO) + framing(messages) + preamble;
    }
    // A template's words on tools swell the ratio of a short prompt, but do not grow with the conversation.
    const grown = tools && last ? last.reported + (base - last.base) * (base > last.base ? ratio : 1) : Infinity;
    return Math.ceil(Math.min(base * (ratio * HEADROOM), Math.max(base, grown) * HEADROOM)) + framing(messages);
  }

  /** Without a margin, for the usage of a reply that ended before its server reported any. */
  likelySize(messages: readonly Message[], tools?: Tools): number {
    return Math.ceil(baseSize(messages, tools) * (this.#learnedRatio ?? 1)) + framing(messages);
  }

  learn(messages: readonly Message[], reported: number, tools?: Tools): void {
    const base = baseSize(messages, tools);
    if (base < SMALLEST_SAMPLE) return;
    this.#last = { base, reported: reported - framing(messages) };
    this.#learnedRatio = Math.max(this.#learnedRatio ?? 1, this.#last.reported / base);
  }
}

/**
 * The o200k_base tokens of the text that every template shows. Hardly any model's tokenizer needs fewer. Tools, calls
 * and the words beside a call are left out, since templates shorten or drop them.
 */
export function plainSize(messages: readonly Message[]): number {
  return messages.filter(({ toolCalls }) => !toolCalls?.length).flatMap(textsOf)
    .reduce((sum, text) => sum + sizeOf(text).plain, 0);
}

function baseSize(messages: readonly Message[], tools: Tools): number {
  const structured = [tools, ...messages.flatMap(({ toolCalls = [], replay }) => [...toolCalls, replay])];
  return [...messages.flatMap(textsOf), ...structured.filter(Boolean).map((value) => JSON.stringify(value))]
    .reduce((sum, text) => sum + sizeOf(text).base, 0);
}

function textsOf({ content, toolResults = [] }: Message): string[] {
  return [content, ...toolResults.map((result) => result.content)];
}

const sizes = new TextCache<{ plain: number; base: number }>();

/** `base` counts each digit apart, as many tokenizers do, where o200k_base takes three at a time. */
function sizeOf(text: string): { plain: number; base: number } {
  const known = sizes.get(text);
  if (known) return known;
  const plain = countTokens(text);
  const numbers: string[] = text.match(/\d{1,3}/g) ?? [];
  return sizes.set(text, { plain, base: numbers.reduce((sum, number) => sum + number.length - 1, plain) });
}

function framing(messages: readonly Message[]): number {
  const calls = messages.reduce((sum, one) => sum + (one.toolCalls ?? one.toolResults ?? []).length, 0);
  return TOKENS_PER_PROMPT + TOKENS_PER_MESSAGE * messages.length + TOKENS_PER_CALL * calls;
}
