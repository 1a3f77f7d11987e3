import { closingAfter, HARMONY_CALL, type Marks, marksWith } from "./markup.ts";
import { isMention, mayBeMention, sidesOf } from "./mentions.ts";
import type { Expected, Parted } from "./reasoning.ts";

/** No mark is longer, so a reply that has not opened its reasoning by then does not start with any. */
const LONGEST_MARK = 48;
const LONGEST_CALL_HEADER = 160;

/** Parts reasoning that comes first as it streams in, so that a screen can show it as what it is. */
export class LeadingReasoning {
  readonly #marks: readonly Marks[];
  #place: "start" | "thinking" | "answer";
  #closing: RegExp;
  #held = "";
  /** What has been let go of the line that `#held` continues. */
  #lineStart = "";

  /** `isOpened`: the prompt has opened the reasoning. `mayCall`: the header of a call may end it. */
  constructor({ prefill, markup }: Expected, isOpened: boolean, private readonly mayCall: boolean = false) {
    this.#marks = marksWith(markup);
    this.#place = prefill ? "answer" : isOpened ? "thinking" : "start";
    this.#closing = new RegExp(
      (markup ? this.#marks.filter(({ closing }) => closing.test(markup.close)) : this.#marks).map(({ closing }) =>
        closing.source
      ).join("|"),
    );
  }

  get isOpen(): boolean {
    return this.#place === "thinking";
  }

  /** The server sends the reasoning apart, so the text is all answer. */
  standDown(): void {
    if (this.#held === "") this.#place = "answer";
  }

  /** What is now sure of the text so far. What may be the start of a mark is held back. */
  read(piece: string): Parted {
    if (this.#place === "answer") return { text: piece, reasoning: "" };
    const held = this.#held += piece;
    if (this.#place === "start") return this.#readStart(held.trimStart());
    return this.#readReasoning(false);
  }

  /** What was held back of a reply that ended before it could be told. */
  rest(): Parted {
    const rest = this.isOpen ? this.#readReasoning(true) : { text: this.#held, reasoning: "" };
    this.#held = "";
    return rest;
  }

  #readReasoning(isOver: boolean): Parted {
    const held = this.#held;
    const hasChannels = this.mayCall && this.#closing.test("assistantfinal");
    const call = hasChannels ? HARMONY_CALL.exec(held) : null;
    if (call && /^assistant|<\|/.test(call[0]) && !this.#closing.test(held.slice(0, call.index))) {
      [this.#place, this.#held] = ["answer", ""];
      return { text: held.slice(call.index), reasoning: held.slice(0, call.index) };
    }
    let sure = isOver ? held.length : Math.max(0, held.length - (hasChannels ? LONGEST_CALL_HEADER : LONGEST_MARK));
    for (const { before, mark, after } of sidesOf(held, this.#closing)) {
      const line = { before: lastLine(this.#lineStart + before), mark, after: after.split("\n")[0] };
      if (mayBeMention(line.before) && !isOver && !after.includes("\n")) {
        sure = Math.min(sure, before.length);
        break;
      }
      if (isMention(line)) continue;
      [this.#place, this.#held] = ["answer", ""];
      return { text: after, reasoning: before };
    }
    [this.#lineStart, this.#held] = [lastLine(this.#lineStart + held.slice(0, sure)), held.slice(sure)];
    return { text: "", reasoning: held.slice(0, sure) };
  }

  #readStart(start: string): Parted {
    const marks = this.#marks.find(({ opening }) => start.search(opening) === 0);
    const mayYetOpen = start.length < LONGEST_MARK && /^$|^(?:<(?!<)|\[(?:T|$)|◁)\S*$/.test(start);
    // The header of a channel goes on after its name.
    if (mayYetOpen && (!marks || /<\|channel\|>\w*(?:<[|\w]*)?$/.test(start))) return { text: "", reasoning: "" };
    const text = marks ? start.replace(marks.opening, "").replace(/^<\|message\|>/, "") : this.#held;
    [this.#place, this.#held] = [marks ? "thinking" : "answer", ""];
    if (marks) this.#closing = closingAfter(marks, marks.opening.exec(start)![0]);
    return this.read(text);
  }
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}
