import { count } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { dim, dotted, type Styled } from "../styled.ts";

const LABELS: Readonly<Record<string, string>> = {
  solve: "Write",
  pick: "Pick",
  diagnose: "Diagnose",
  request: "Ask",
  plan: "Plan",
  proofread: "Proofread",
  mend: "Mend",
  steer: "Weigh",
};

/** A shorter span gives a rate that means nothing. */
const SHORTEST_TIMED_MS = 300;

/** One reply as it streams. */
export class ModelCall {
  readonly label: string;
  /** It repeats code that exists, for its odds, and writes nothing new. */
  readonly recites: boolean;
  reply = "";
  reasoning = "";
  readonly #promptTokens: number;
  #tokens = 0;
  #pieces = 0;
  /** The first piece may be a prefill, which comes before the model has read the prompt. So the second starts the clock. */
  #timed: { since: number; tokensBefore: number; until: number } | undefined;

  constructor(purpose: string, promptTokens: number) {
    this.label = LABELS[purpose] ?? "Model";
    this.recites = purpose === "proofread" || purpose === "steer";
    this.#promptTokens = promptTokens;
  }

  add(part: "reply" | "reasoning", text: string, now: number): void {
    this[part] += text;
    this.#tokens += countTokens(text);
    if (++this.#pieces === 2) this.#timed = { since: now, tokensBefore: this.#tokens, until: now };
    if (this.#timed) this.#timed.until = now;
  }

  progress(now: number): Styled {
    if (!this.#timed) return `reading ${plural(this.#promptTokens, "token")}`;
    const silentMs = now - this.#timed.until;
    return dotted(
      `${this.recites ? "checking the code" : this.reply ? "writing" : "thinking"}, ${plural(this.#tokens, "token")}`,
      silentMs > 5_000 ? dim(`silent for ${Math.floor(silentMs / 1000)} s`) : this.#speed(),
    );
  }

  summary({ prompt, completion }: { prompt: number; completion: number }): Styled {
    return dotted(`${count(prompt)} tokens in, ${count(completion)} out`, this.#speed());
  }

  #speed(): Styled | undefined {
    const { since = 0, until = 0, tokensBefore = 0 } = this.#timed ?? {};
    if (until - since < SHORTEST_TIMED_MS) return undefined;
    const rate = 1000 * (this.#tokens - tokensBefore) / (until - since);
    return dim(`${rate.toFixed(rate < 20 ? 1 : 0)} tokens/s`);
  }
}
