import type { CraEvent, Emit } from "../core/events.ts";

/** A reply that starts so may be a request for more context, which is no answer. */
const MAY_BE_REQUEST = /^\s*(`{0,3}(j(s(on?)?)?)?\s*$|(```(json)?\s*)?\{)/;
/** Shows that what came before it was reasoning, whose start the template had written. */
const ENDS_REASONING = /<\/think/;

/** Turns the pieces of the model's replies into those of an answer. */
export class AnswerStream {
  #callId = "";
  #part = 0;
  #text = "";
  #sent = 0;

  constructor(private readonly emit: Emit) {}

  expect(callId: string): void {
    this.#callId = callId;
  }

  hear(event: CraEvent): void {
    if (!("call_id" in event) || event.call_id !== this.#callId) return;
    if (event.type === "model.started") this.#restart();
    if (event.type !== "model.delta") return;
    this.#text += event.text;
    if (!MAY_BE_REQUEST.test(this.#text) && !ENDS_REASONING.test(this.#text)) this.#flush();
  }

  /** Sends what was held back, or all anew where the answer is not what was streamed. */
  end(answer: string): void {
    if (!answer.startsWith(this.#text.slice(0, this.#sent).trim())) this.#restart();
    else if (this.#sent > 0) this.#sent = this.#text.slice(0, this.#sent).trimStart().length;
    this.#text = answer;
    this.#flush();
  }

  #restart(): void {
    if (this.#sent > 0) this.#part++;
    [this.#text, this.#sent] = ["", 0];
  }

  #flush(): void {
    const text = this.#sent === 0 ? this.#text.trimStart() : this.#text.slice(this.#sent);
    if (text === "") return;
    this.#sent = this.#text.length;
    this.emit({ type: "answer.delta", part: this.#part, text });
  }
}
