// What a task brings along beyond its own words: the earlier turns of its thread, and text that the user attached.
import { fenced, paragraphs, section } from "../core/prompt-text.ts";
import { countTokens } from "../core/tokens.ts";
import type { Pin } from "../retrieval/pins.ts";
import type { Span } from "../retrieval/types.ts";
import type { ModelSize } from "./model-size.ts";
import type { TaskContext } from "./task-context.ts";

export interface Attachment {
  /** What it is, such as "Standard input" or a command. */
  readonly name: string;
  readonly text: string;
}

/** Lines that an earlier turn changed or cited. They may have moved since, and then `name` finds them. */
export interface Place {
  readonly path: string;
  readonly span: Span;
  readonly name?: string;
}

export interface Conversation {
  /** The earlier turns, within so many tokens. */
  recap(tokens: number): string;
  /** The words of the earlier turns that this one leans on; "" where it stands alone. */
  readonly background: string;
  /** Set where the task says no more than "do that": what was proposed. */
  readonly proposal?: string;
  /** The latest first. */
  readonly places: readonly Place[];
}

export interface Brought {
  readonly conversation?: Conversation;
  readonly attachments?: readonly Attachment[];
}

const RECAP = { share: 0.22, most: { tiny: 700, small: 2_500, large: 6_000 } } as const;
const ATTACHED_SHARE = 0.3;
/** Of the room for sources, where the task leans on the earlier turns and where it does not. */
const PLACES_SHARE = { leaning: 0.6, alone: 0.25 } as const;
const CUT_MARK = "[… the middle is cut …]";

/** What stands before the task in every prompt. `cut` names the attachments that did not fit whole. */
export function preambleOf(
  { conversation, attachments = [] }: Brought,
  promptTokens: number,
  size: ModelSize,
): { text: string; cut: string[] } {
  const room = promptTokens * ATTACHED_SHARE / attachments.length;
  const fitted = attachments.map(({ name, text }) => ({ name, whole: text, text: bothEnds(text, room) }));
  return {
    text: paragraphs(
      conversation?.recap(Math.min(RECAP.most[size], promptTokens * RECAP.share)),
      ...fitted.map(({ name, text }) => section(`${name}:`, text.trim() && fenced(text))),
    ),
    cut: fitted.filter(({ whole, text }) => whole !== text).map(({ name }) => name),
  };
}

/** A diff says most at its start, and a traceback at its end. */
export function bothEnds(text: string, tokens: number): string {
  // No token is longer than this, so the rest need not be counted.
  const reach = Math.ceil(tokens) * 20;
  if (text.length <= reach && countTokens(text) <= tokens) return text;
  const whole = text.trimEnd();
  const ends = (length: number): string => {
    const [head, tail] = [whole.slice(0, length), whole.slice(whole.length - length)];
    // A line is cut only where it is so long that much would be lost with it.
    return [head.replace(/\n.{0,200}$/, ""), CUT_MARK, tail.replace(/^.{0,200}\n/, "")].join("\n").toWellFormed();
  };
  let fits = 0;
  for (let tooLong = Math.min(reach, whole.length) >> 1; tooLong - fits > 1;) {
    const middle = (fits + tooLong) >> 1;
    if (countTokens(ends(middle)) <= tokens) fits = middle;
    else tooLong = middle;
  }
  return ends(fits);
}

/** Shows the code that the last turns were about, as it is now. */
export async function showEarlierPlaces(context: TaskContext, { places, background }: Conversation): Promise<void> {
  const paths = [...new Set(places.map(({ path }) => path))].filter((path) => !context.request.exclude?.includes(path));
  const sources = await (await context.knowledge()).sources(paths);
  let room = context.room * PLACES_SHARE[background ? "leaning" : "alone"];
  const pins = places.flatMap(({ path, span: [from, to], name }): Pin[] => {
    const source = sources.find((one) => one.path === path);
    if (!source || from > source.lines.length && !name) return [];
    const namesakes = source.definitions.filter(({ qualifiedName }) => qualifiedName === name);
    const [found] = namesakes.sort((a, b) => Math.abs(a.startLine - from) - Math.abs(b.startLine - from));
    const tokensOf = ([start, end]: Span): number =>
      source.lineTokens.slice(start - 1, end).reduce((sum, count) => sum + count, 0);
    const spans: Span[] = [...found ? [[found.startLine, found.endLine] as const] : [], [
      from,
      Math.min(to, source.lines.length),
    ]];
    const span = spans.find((one) => one[0] <= one[1] && tokensOf(one) <= room);
    if (!span) return [];
    room -= tokensOf(span);
    return [{ path, span, reason: "an earlier turn was about it" }];
  });
  await context.ensure(pins);
}
