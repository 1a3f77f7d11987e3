// The one place that parts a model's reasoning from its answer, where the server has left both in the text.
import { CLOSING, OPENING } from "../core/edit-markers.ts";

/** What a chat template may end with, so that the reply starts inside the reasoning. */
export const THINK_OPEN: string = "<think>";
const THINK_CLOSE = "</think>";

const TAG = "(?:think|thinking|reasoning|thought)";
const OPENING_TAG = new RegExp(`^(?:<${TAG}>|\\[THINK\\])|^\\p{Lu}[\\p{L} ,']*[.!:] *<${TAG}>`, "u");
const CLOSING_TAG = new RegExp(`(?<!["'\`])(?:</${TAG}>|\\[/THINK\\])`);
const ANY_TAG = new RegExp(`${TAG}>|THINK\\]`);
/** Prose up to the end of a sentence, as opposed to code, a comment or a line of a diff. */
const SENTENCE = /^(- )?\p{L}[^"]*\p{L}[.!?] *$/u;

export interface Parted {
  /** The answer, without any reasoning. */
  readonly text: string;
  readonly reasoning: string;
  /** The reasoning never ends, so there is no answer. */
  readonly isUnfinished?: true;
}

export interface Expected {
  /** The start of the reply that we wrote, whose lines hold no reasoning whatever they look like. */
  readonly prefill?: string;
  /** An answer in JSON quotes no file, so a closing tag counts wherever it stands. */
  readonly isJson?: boolean;
}

/** A reply without reasoning keeps every byte. */
export function partReasoning(reply: string, { prefill = "", isJson }: Expected = {}): Parted {
  if (!ANY_TAG.test(reply)) return { text: reply, reasoning: "" };
  const close = isJson ? reply.lastIndexOf(THINK_CLOSE) : -1;
  if (close >= 0) return { text: reply.slice(close + THINK_CLOSE.length), reasoning: reply.slice(0, close) };

  const lines = reply.replace(/^\s+(?=<\w+>)/, "").split(/\r?\n/);
  const isContent = linesInsideBlocks(lines).fill(true, 0, prefill.split("\n").length - 1);
  const isDiff = lines.some((line) => line.startsWith("@@"));
  const [answer, reasoning]: string[][] = [[], []];
  let isReasoning = false;
  for (const [at, line] of lines.entries()) {
    const closing = isContent[at] ? null : CLOSING_TAG.exec(line);
    const rest = closing ? line.slice(closing.index + closing[0].length) : "";
    if (!isContent[at] && OPENING_TAG.test(line)) isReasoning = true;
    // Some chat templates put the opening tag in the prompt, so that only the closing one arrives.
    const closesUnopened = closing &&
      (closing.index === 0 || (rest.trim() === "" && /^[^\s+#/-]/.test(line)) ||
        (!isDiff && SENTENCE.test(line.slice(0, closing.index))));
    if (closing && (isReasoning || closesUnopened)) {
      reasoning.push(...isReasoning ? [] : answer.splice(0), line.slice(0, closing.index));
      answer.push(rest.trimStart());
      isReasoning = false;
    } else (isReasoning ? reasoning : answer).push(line);
  }
  if (isReasoning) return { text: "", reasoning: reasoning.join("\n"), isUnfinished: true };
  return { text: reasoning.length > 0 ? answer.join("\n") : reply, reasoning: reasoning.join("\n") };
}

/** A tag inside a complete block belongs to the file. */
function linesInsideBlocks(lines: readonly string[]): boolean[] {
  const inside = lines.map(() => false);
  let opened: number | undefined;
  for (const [at, line] of lines.entries()) {
    if (OPENING.test(line)) opened = at;
    else if (opened !== undefined && CLOSING.test(line.replace(CLOSING_TAG, ""))) {
      inside.fill(true, opened, at);
      opened = undefined;
    }
  }
  return inside;
}

/** Parts a `<think>` block that comes first as it streams in, so that a screen can show it as what it is. */
export class LeadingReasoning {
  #place: "start" | "thinking" | "answer";
  #held = "";

  constructor({ prefill }: Expected) {
    this.#place = prefill ? "answer" : "start";
  }

  get isOpen(): boolean {
    return this.#place === "thinking";
  }

  /** What is now sure of the text so far. What may be the start of a tag is held back. */
  read(piece: string): Parted {
    if (this.#place === "answer") return { text: piece, reasoning: "" };
    const held = this.#held += piece;
    if (this.#place === "start") {
      const start = held.trimStart();
      if (THINK_OPEN.startsWith(start) && start !== THINK_OPEN) return { text: "", reasoning: "" };
      this.#place = start.startsWith(THINK_OPEN) ? "thinking" : "answer";
      this.#held = "";
      return this.read(this.isOpen ? start.slice(THINK_OPEN.length) : held);
    }
    const close = held.indexOf(THINK_CLOSE);
    const sure = close >= 0 ? close : Math.max(0, held.length - THINK_CLOSE.length);
    this.#held = held.slice(sure);
    if (close >= 0) this.#place = "answer";
    return { text: close >= 0 ? held.slice(close + THINK_CLOSE.length) : "", reasoning: held.slice(0, sure) };
  }

  /** What was held back of a reply that ended before it could be told. */
  rest(): string {
    return this.#place === "start" ? this.#held : "";
  }
}
