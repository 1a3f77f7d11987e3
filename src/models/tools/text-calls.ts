// Takes the calls that a model means out of its text, and leaves those that it only quotes.
import { isMention } from "../mentions.ts";
import { type Expected, type Parted, partReasoning } from "../reasoning.ts";
import type { Message } from "../types.ts";
import type { Draft, Source } from "./drafts.ts";
import { type Span, spansIn } from "./spans.ts";

export interface TextCalls extends Parted {
  readonly calls: readonly Draft[];
  /** A last call was cut off. It is neither among the calls nor in the text. */
  readonly isCallCut: boolean;
  /** The model went on to write a tool's answer itself. From there on nothing was kept. */
  readonly hasInvented: boolean;
}

/** How a tool's answer, or the next turn, begins. */
export const INVENTED: RegExp = new RegExp(
  String.raw`<\|?(?:\w+:)?(?:tool|function)_(?:response|result|output)s?\b|\[TOOL_RESULTS\]|<｜tool▁output|` +
    String.raw`<\|(?:observation|im_start|start_header_id|START_TOOL_RESULT)\|>|<\|start\|>functions\.|` +
    String.raw`^(?:Observation|Tool (?:response|result|output)):`,
  "im",
);
/** A span's number between noncharacters. It stands for the span, so that no argument is taken for markup. */
const STAND_IN = /\ufdd0(\d+)\ufdd1/g;
const FENCE_LINE = /^[ \t]*(?:[-*>] |\d+\. )?[ \t]*(`{3,}|~{3,})([^`\n]*)$/gm;
const LINE_NUMBER = /^(?:\S+?[:-])?[ \t]*\d+(?:[\t:|→│-]| \| )/gm;

export function callsInText(source: Source, shown: readonly Message[], expected: Expected): TextCalls {
  const spans = spansIn(source);
  const written = ({ start, end }: Span): string => source.text.slice(start, end);
  const restored = (text: string): string =>
    text.replace(STAND_IN, (whole, number) => spans[number] ? written(spans[number]) : whole);
  const masked = spans.reduceRight(
    (text, { start, end }, number) => `${text.slice(0, start)}\ufdd0${number}\ufdd1${text.slice(end)}`,
    source.text,
  );
  const parted = partReasoning(masked, expected);
  const answer = parted.text;
  const places = [...answer.matchAll(STAND_IN)].filter(([, number]) => spans[Number(number)]);
  const isAllCalls = places.length > 0 &&
    !answer.split(INVENTED)[0].replace(STAND_IN, "").replace(/```\w*/g, "").trim();

  const calls: Draft[] = [];
  let [text, from, isCallCut, hasInvented] = ["", 0, false, false];
  const keep = (prose: string): void => {
    const invented = calls.length > 0 ? prose.search(INVENTED) : -1;
    hasInvented = invented >= 0;
    text += hasInvented ? prose.slice(0, invented) : prose;
  };
  for (const { 0: standIn, 1: number, index } of places) {
    keep(answer.slice(from, index));
    if (hasInvented) break;
    from = index + standIn.length;
    const span = spans[Number(number)];
    const isMeant = isAllCalls || (span.isMarked && !isQuoted(answer.slice(0, index), answer.slice(from)));
    if (!isMeant || isEcho(written(span), span, shown)) text += standIn;
    else {
      isCallCut = source.isCutOff && span.isOpen === true;
      calls.push(...isCallCut ? span.calls.slice(0, -1) : span.calls);
    }
  }
  if (!hasInvented) keep(answer.slice(from));
  if (calls.length > 0 || isCallCut) text = isAllCalls ? "" : text.trim();
  return { ...parted, text: restored(text), reasoning: restored(parted.reasoning), calls, isCallCut, hasInvented };
}

/** In a fence, a block quote, inline code or quotation marks, or in the middle of a sentence. */
export function isQuoted(before: string, after: string): boolean {
  let fence: string | undefined;
  for (const [, mark, label] of before.matchAll(FENCE_LINE)) {
    if (!fence) fence = mark;
    else if (mark.startsWith(fence) && !label.trim()) fence = undefined;
  }
  const line = before.slice(before.lastIndexOf("\n") + 1).replace(STAND_IN, "");
  const ticks = line.match(/`+/g)?.length ?? 0;
  return fence !== undefined || /^\s*>/.test(line) || (ticks % 2 === 1 && line.trim() !== "```") ||
    isMention({ before: line, mark: "", after: after.split("\n")[0] });
}

/** Whether a file or a command's output has shown the model this very text. */
function isEcho(written: string, { calls, isMarked }: Span, shown: readonly Message[]): boolean {
  // A tool's own advice may well have the form `Read(…)`.
  if (!isMarked && !written.includes("{")) return false;
  const squeezed = (text: string): string => text.replace(LINE_NUMBER, "").replace(/\s+/g, "");
  const [wanted, name] = [squeezed(written), calls[0]?.name];
  return !!name && shown.filter(({ role }) => role === "user")
    .flatMap(({ content, toolResults = [] }) => [content, ...toolResults.map((result) => result.content)])
    .some((text) => text.includes(name) && squeezed(text).includes(wanted));
}
