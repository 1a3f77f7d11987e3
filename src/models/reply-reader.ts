import { countTokens } from "../core/tokens.ts";
import type { CallFragment, Chunk } from "./backend.ts";
import { LeadingReasoning } from "./leading-reasoning.ts";
import { type Expected, type Parted, partReasoning } from "./reasoning.ts";
import { CallReader, type Settled } from "./tools/call-reader.ts";
import type { GenerateRequest, Usage, WeighedToken } from "./types.ts";

type OnPiece = (type: "model.delta" | "model.reasoning", text: string) => void;

export interface Reading extends GenerateRequest, Expected {
  /** Whether the prompt has opened the reasoning. Absent where that is not known. */
  readonly isOpened?: boolean;
  /** The model is known to reason. */
  readonly mayReason?: boolean;
  /** Reasoning is cut off after so many tokens. */
  readonly thinkBudget?: number;
}

/** A server that keeps to the cap must not be cut short for having a thriftier tokenizer than ours. */
const CAP_LEEWAY = { factor: 1.1, tokens: 8 } as const;

/** Gathers one reply from its chunks, keeps reasoning out of it, and knows when it is over. */
export class ReplyReader {
  /** As it was streamed: `parted` gives the answer. */
  text: string = "";
  reasoning: string = "";
  /** The server has sent reasoning apart from the text. */
  isPartedByServer: boolean = false;
  usage: Partial<Usage> = {};
  cached: number | undefined;
  replay: unknown;
  /** The names and arguments of the calls that the server sent apart from the text. */
  callText: string = "";
  tokens: WeighedToken[] | undefined;
  /** Set by the stream, a limit, a stop string or the request's `isComplete`. After that, only usage is read. */
  end: Chunk["end"];
  readonly #leading: LeadingReasoning;
  readonly #calls: CallReader | undefined;
  readonly #cap: TokenLimit;
  readonly #thinkBudget: TokenLimit;
  /** The text when it first was complete, while it may yet turn out to be a draft in reasoning. */
  #draft: string | undefined;

  constructor(private readonly request: Reading, private readonly onPiece: OnPiece) {
    this.#calls = request.tools && new CallReader(request.tools, request.messages, { ...request, isJson: false });
    this.#leading = new LeadingReasoning(request, request.isOpened ?? false, this.#calls !== undefined);
    this.#cap = new TokenLimit(request.maxTokens * CAP_LEEWAY.factor + CAP_LEEWAY.tokens);
    this.#thinkBudget = new TokenLimit(request.thinkBudget ?? Infinity);
    this.#append(request.prefill ?? "");
  }

  read({ text = "", odds, reasoning = "", calls = [], replay, usage, cached, end }: Chunk): void {
    this.usage = { prompt: usage?.prompt ?? this.usage.prompt, completion: usage?.completion ?? this.usage.completion };
    this.cached = cached ?? this.cached;
    if (this.end) return;
    this.replay = replay ?? this.replay;
    if (reasoning) {
      this.isPartedByServer = true;
      if (this.#leading.isOpen) this.#leading.standDown();
      this.#reason(reasoning);
    }
    // A begun reply that goes on as reasoning has landed in the wrong place, and what follows does not continue it.
    if (this.request.prefill && this.reasoning.trim()) return void (this.end = "cut_off");
    if (text && odds) (this.tokens ??= []).push({ at: this.text.length, text, ...odds });
    this.#take(this.#leading.read(text));
    const called = calls.map((fragment) => this.#call(fragment)).join("");
    if (!this.end && end) this.close(end);
    else if (!this.end && this.#isOverLimit(reasoning + text + called)) this.close("cut_off");
  }

  /** Settles what was held back. A stream that just stops is cut off. */
  close(end?: Chunk["end"]): void {
    if (this.end) return;
    this.#take(this.#leading.rest());
    this.end ??= this.#leading.isOpen && !this.#calls?.hasParsed && end === "complete" ? "cut_off" : end ?? "cut_off";
    if (this.#draft === undefined || this.parted().reasoning) return;
    // Cut off, the reply of a model that can reason may have been reasoning all along.
    const ranOn = end === "cut_off" && !this.request.mayReason && !this.request.markup;
    if (end === "complete" || ranOn) [this.text, this.end] = [this.#draft, "complete"];
  }

  /** The reply so far, without the reasoning that could be told only from more of it. */
  parted(): Parted {
    return this.request.recite ? { text: this.text, reasoning: "" } : partReasoning(this.text, this.request);
  }

  /** The reply that has ended, with its calls apart. Sends on the words that were held back in case they were a call. */
  settled(): Settled {
    if (!this.#calls) return this.parted();
    const settled = this.#calls.settle(this.text, this.end !== "complete");
    if (this.end !== "complete" && this.#mayBeReasoning && !settled.reasoning && !this.#calls.hasParsed) {
      return { text: "", reasoning: this.text, toolCalls: [] };
    }
    const rest = this.#calls.rest(settled.text);
    if (rest) this.onPiece("model.delta", rest);
    return settled;
  }

  /** A template that we cannot see may have opened reasoning, which only its end would show. */
  get #mayBeReasoning(): boolean {
    return this.request.mayReason === true && this.request.isOpened === undefined && !this.reasoning;
  }

  #isOverLimit(piece: string): boolean {
    const isThinking = this.text === "" && this.callText === "";
    return this.#cap.isPassedWith(piece) || (isThinking && this.#thinkBudget.isPassedWith(piece));
  }

  #call(fragment: CallFragment): string {
    const { name = "", arguments: given = "" } = fragment;
    const text = name + (typeof given === "string" ? given : JSON.stringify(given));
    this.#calls?.add(fragment);
    this.callText += text;
    return text;
  }

  #take({ text, reasoning }: Parted): void {
    if (reasoning) this.#reason(reasoning);
    if (text) this.#answer(text);
  }

  #reason(text: string): void {
    this.reasoning += text;
    this.onPiece("model.reasoning", text);
  }

  #answer(piece: string): void {
    const { stop = [], prefill = "", isComplete, isOpened } = this.request;
    const whole = this.text + (this.text === "" && this.reasoning ? piece.replace(/^\n+/, "") : piece);
    const stopAt = Math.min(...stop.map((mark) => whole.indexOf(mark, prefill.length)).filter((at) => at >= 0));
    this.#append(whole.slice(this.text.length, stopAt));
    this.text = whole.slice(0, stopAt);
    if (stopAt < Infinity) return void (this.end = "complete");
    if (!this.#mayBeReasoning && this.#calls?.isInventing(this.text, piece)) return void (this.end = "complete");
    const parted = isComplete && this.parted();
    if (!parted || !isComplete(parted.text)) return;
    if (prefill || isOpened !== undefined || this.reasoning || parted.reasoning) this.end = "complete";
    else this.#draft ??= this.text;
  }

  #append(text: string): void {
    this.text += text;
    const prose = this.#calls?.prose(this.text) ?? text;
    if (prose) this.onPiece("model.delta", prose);
  }
}

/** Counts a growing text anew only when it could have passed the limit. */
class TokenLimit {
  #text = "";
  #safeLength = 0;

  constructor(private readonly limit: number) {}

  isPassedWith(piece: string): boolean {
    this.#text += piece;
    if (this.#text.length <= this.#safeLength) return false;
    const left = this.limit - countTokens(this.#text);
    this.#safeLength = this.#text.length + left / 2;
    return left < 0;
  }
}
