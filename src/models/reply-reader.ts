import type { Emit } from "../core/events.ts";
import type { Chunk } from "./backend.ts";
import type { GenerateRequest, Usage, WeighedToken } from "./types.ts";

const THINK_OPEN = "<think>";
const THINK_CLOSE = "</think>";

/** Gathers one reply from its chunks, keeps reasoning out of it, and knows when it is over. */
export class ReplyReader {
  text: string = "";
  reasoning: string = "";
  usage: Partial<Usage> = {};
  tokens: WeighedToken[] | undefined;
  /** Set by the stream, a stop string or the request's `isComplete`. After that, only usage is read. */
  end: Chunk["end"];
  readonly #request: GenerateRequest;
  readonly #emit: Emit;
  /** Some servers leave reasoning in the text, in a `<think>` block that comes first. */
  #place: "start" | "thinking" | "answer";
  #held = "";

  constructor(request: GenerateRequest, emit: Emit) {
    this.#request = request;
    this.#emit = emit;
    this.#place = request.prefill ? "answer" : "start";
    this.#append(request.prefill ?? "");
  }

  read({ text, odds, reasoning, usage, end }: Chunk): void {
    this.usage = { prompt: usage?.prompt ?? this.usage.prompt, completion: usage?.completion ?? this.usage.completion };
    if (this.end) return;
    if (reasoning) this.#reason(reasoning);
    if (text && odds) (this.tokens ??= []).push({ at: this.text.length, text, ...odds });
    if (text) this.#sort(text);
    if (!end || this.end) return;
    this.end = this.#place === "thinking" && end === "complete" ? "cut_off" : end;
    if (this.#place === "start") this.#append(this.#held);
  }

  #sort(piece: string): void {
    if (this.#place === "answer") return this.#answer(piece);
    const held = this.#held += piece;
    if (this.#place === "start") {
      if (THINK_OPEN.startsWith(held.trimStart()) && held.trimStart() !== THINK_OPEN) return;
      const thinks = held.trimStart().startsWith(THINK_OPEN);
      this.#place = thinks ? "thinking" : "answer";
      this.#held = "";
      return this.#sort(thinks ? held.trimStart().slice(THINK_OPEN.length) : held);
    }
    const close = held.indexOf(THINK_CLOSE);
    const sure = close >= 0 ? close : Math.max(0, held.length - THINK_CLOSE.length);
    if (sure > 0) this.#reason(held.slice(0, sure));
    this.#held = held.slice(sure);
    if (close < 0) return;
    this.#place = "answer";
    this.#answer(held.slice(close + THINK_CLOSE.length));
  }

  #reason(text: string): void {
    this.reasoning += text;
    this.#emit({ type: "model.reasoning", text });
  }

  #answer(piece: string): void {
    const { stop = [], prefill = "", isComplete } = this.#request;
    const whole = this.text + (this.text === "" && this.reasoning ? piece.replace(/^\n+/, "") : piece);
    const stopAt = Math.min(...stop.map((mark) => whole.indexOf(mark, prefill.length)).filter((at) => at >= 0));
    this.#append(whole.slice(this.text.length, stopAt));
    this.text = whole.slice(0, stopAt);
    if (stopAt < Infinity || isComplete?.(this.text)) this.end = "complete";
  }

  #append(text: string): void {
    this.text += text;
    if (text) this.#emit({ type: "model.delta", text });
  }
}
