import { countTokens } from "../core/tokens.ts";
import type { Message } from "./types.ts";

/** Before any reply. On source code, common tokenizers need up to a third more tokens than o200k_base. */
const FIRST_RATIO = 1.35;
const HEADROOM = 1.08;
/** Role markers, and the system prompt that a chat template may add. */
const TOKENS_PER_MESSAGE = 6;
const TOKENS_PER_PROMPT = 32;
/** The ratio of a shorter prompt says more about the template than about the tokenizer. */
const SMALLEST_SAMPLE = 200;

/** Sizes prompts for a model that cannot be asked, learning its tokenizer's appetite from the usage it reports. */
export class PromptEstimator {
  #learnedRatio: number | undefined;

  estimate(messages: readonly Message[]): number {
    const ratio = this.#learnedRatio === undefined ? FIRST_RATIO : this.#learnedRatio * HEADROOM;
    return Math.ceil(baseSize(messages) * ratio) + framing(messages);
  }

  /** Without a margin, for the usage of a reply that ended before its server reported any. */
  likelySize(messages: readonly Message[]): number {
    return Math.ceil(baseSize(messages) * (this.#learnedRatio ?? 1)) + framing(messages);
  }

  learn(messages: readonly Message[], reported: number): void {
    const base = baseSize(messages);
    if (base < SMALLEST_SAMPLE) return;
    this.#learnedRatio = Math.max(this.#learnedRatio ?? 1, (reported - framing(messages)) / base);
  }
}

/** The o200k_base tokens of the messages' text. Hardly any model's tokenizer needs fewer. */
export function plainSize(messages: readonly Message[]): number {
  return messages.reduce((sum, { content }) => sum + countTokens(content), 0);
}

/** Counts each digit apart, as many tokenizers do, where o200k_base takes three at a time. */
function baseSize(messages: readonly Message[]): number {
  const numbers = messages.flatMap(({ content }) => content.match(/\d{1,3}/g) ?? []);
  return plainSize(messages) + numbers.reduce((sum, number) => sum + number.length - 1, 0);
}

function framing(messages: readonly Message[]): number {
  return TOKENS_PER_PROMPT + TOKENS_PER_MESSAGE * messages.length;
}
