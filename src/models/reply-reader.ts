import type { Chunk } from "./backend.ts";
import { type Expected, LeadingReasoning, type Parted, partReasoning } from "./reasoning.ts";
import type { GenerateRequest, Usage, WeighedToken } from "./types.ts";

type OnPiece = (type: "model.delta" | "model.reasoning", text: string) => void;

/** Gathers one reply from its chunks, keeps reasoning out of it, and knows when it is over. */
export class ReplyReader {
  /** As it was streamed: `parted` gives the answer. */
  text: string = "";
  reasoning: string = "";
  usage: Partial<Usage> = {};
  tokens: WeighedToken[] | undefined;
  /** Set by the stream, a stop string or the request's `isComplete`. After that, only usage is read. */
  end: Chunk["end"];
  readonly #leading: LeadingReasoning;

  constructor(private readonly request: GenerateRequest & Expected, private readonly onPiece: OnPiece) {
    this.#leading = new LeadingReasoning(request);
    this.#append(request.prefill ?? "");
  }

  read({ text, odds, reasoning, usage, end }: Chunk): void {
    this.usage = { prompt: usage?.prompt ?? this.usage.prompt, completion: usage?.completion ?? this.usage.completion };
    if (this.end) return;
    if (reasoning) this.#reason(reasoning);
    if (text && odds) (this.tokens ??= []).push({ at: this.text.length, text, ...odds });
    const piece = this.#leading.read(text ?? "");
    if (piece.reasoning) this.#reason(piece.reasoning);
    if (piece.text) this.#answer(piece.text);
    if (!end || this.end) return;
    this.end = this.#leading.isOpen && end === "complete" ? "cut_off" : end;
    this.#append(this.#leading.rest());
  }

  /** The reply so far, without the reasoning that could be told only from more of it. */
  parted(): Parted {
    return this.request.recite ? { text: this.text, reasoning: "" } : partReasoning(this.text, this.request);
  }

  #reason(text: string): void {
    this.reasoning += text;
    this.onPiece("model.reasoning", text);
  }

  #answer(piece: string): void {
    const { stop = [], prefill = "", isComplete } = this.request;
    const whole = this.text + (this.text === "" && this.reasoning ? piece.replace(/^\n+/, "") : piece);
    const stopAt = Math.min(...stop.map((mark) => whole.indexOf(mark, prefill.length)).filter((at) => at >= 0));
    this.#append(whole.slice(this.text.length, stopAt));
    this.text = whole.slice(0, stopAt);
    if (stopAt < Infinity || isComplete?.(this.parted().text)) this.end = "complete";
  }

  #append(text: string): void {
    this.text += text;
    if (text) this.onPiece("model.delta", text);
  }
}
