// The calls of one reply, whether its server parsed them or left them in the text.
import type { CallFragment } from "../backend.ts";
import type { Expected } from "../reasoning.ts";
import type { Message, Reply, ToolCall, ToolSpec } from "../types.ts";
import { matchAt } from "./drafts.ts";
import { Fragments } from "./fragments.ts";
import { CALL_MARK } from "./spans.ts";
import { callsInText, INVENTED, type TextCalls } from "./text-calls.ts";

export type Settled = Pick<Reply, "text" | "reasoning" | "isUnfinished" | "toolCalls" | "isCallCut">;

const NEXT_MARK = new RegExp(CALL_MARK, "g");
/** The start of a reply that may turn out to be nothing but a call. */
const MAY_BE_BARE = /^\s*(?:[{[]|```|`{0,2}$|[\w.:-]+(?:[({[]|$))/;
/** The end of a text that more of it may make a mark. */
const MAY_BE_MARK = /\s*(?:(?:[<[]|`{1,3}|\bto=)[^\s]{0,60}(?: (?:to|name)\S{0,60}| \w{0,4})?)?$/;
const LONGEST_MARK = 160;

export class CallReader {
  readonly #fragments = new Fragments();
  #shown = "";
  #isHolding = false;

  constructor(
    private readonly tools: readonly ToolSpec[],
    private readonly messages: readonly Message[],
    private readonly expected: Expected,
  ) {}

  /** Whether the server has sent any call apart from the text. */
  get hasParsed(): boolean {
    return !this.#fragments.isEmpty;
  }

  add(fragment: CallFragment): void {
    this.#fragments.add(fragment);
  }

  /** What more of the text so far is sure to be prose. From the first mark on, the rest waits for the reply's end. */
  prose(text: string): string {
    if (this.#isHolding || MAY_BE_BARE.test(text)) return "";
    const mark = matchAt(NEXT_MARK, text, this.#shown.length)?.index;
    this.#isHolding = mark !== undefined;
    const rest = text.slice(this.#shown.length, mark);
    const piece = this.#isHolding ? rest.trimEnd() : rest.replace(MAY_BE_MARK, "");
    this.#shown += piece;
    return piece;
  }

  /** What `prose` has not given of the settled text. */
  rest(text: string): string {
    const shown = [this.#shown, this.#shown.trimStart()].find((start) => text.startsWith(start));
    return shown === undefined ? "" : text.slice(shown.length);
  }

  /** `piece` is the end of `text` that is new. */
  isInventing(text: string, piece: string): boolean {
    return INVENTED.test(text.slice(-piece.length - LONGEST_MARK / 4)) && this.#inText(text, true).hasInvented;
  }

  settle(whole: string, isCutOff: boolean): Settled {
    const { calls: written, isCallCut: isCut, hasInvented: _, ...parted } = this.#inText(whole, isCutOff);
    // A server that parses this model's calls has judged the rest to be text.
    const { calls, isCallCut } = this.hasParsed
      ? this.#fragments.settle(this.tools, isCutOff)
      : { calls: written.map((call) => ({ id: undefined, ...call })), isCallCut: isCut };
    const taken = new Set(this.messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)));
    const toolCalls = calls.map((call): ToolCall => {
      const id = call.id && !taken.has(call.id) ? call.id : newCallId();
      taken.add(id);
      return { ...call, id };
    });
    return { ...parted, toolCalls, ...isCallCut && { isCallCut } };
  }

  #inText(text: string, isCutOff: boolean): TextCalls {
    return callsInText({ text, tools: this.tools, isCutOff }, this.messages, this.expected);
  }
}

/** Nine letters and digits, which every server takes. */
function newCallId(): string {
  return crypto.randomUUID().replace("-", "").slice(0, 9);
}
