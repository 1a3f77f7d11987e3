// Finds the sentences in which a user says how to work from now on.
import { shorten } from "../core/prompt-text.ts";

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

/** Says outright that it is meant to last. */
const OUTRIGHT = anyOf(
  String.raw`\b(from (now|here) on|going forward|in (the )?future|henceforth|at all times|as a rule|keep in mind)\b`,
  String.raw`\b((every|each) time|whenever) you\b|\bstanding (instruction|order|rule)`,
  String.raw`\b(rules?|conventions?)( (for|to|of|in) [\w ]+)?:`,
  String.raw`\b(for|in) (all|every|each) ((of|your|future|later) )*(changes?|answers?|repl(y|ies)|turns?)\b`,
  String.raw`\b(this|our|whole|entire|rest of the) (session|conversation|chat)\b`,
);
const ABSOLUTE = /(^|[:;,(] ?|\b(and|but|please|also|we|you|(sure|you) to) )(always|never|remember)\b/i;
const LIKELY = anyOf(
  String.raw`\b(convention|I (\w+ )?(prefer|like|hate|dislike)|we (use|prefer|only|don['’]t|do not|target))\b`,
  String.raw`\b((must|should) (always|never|stay|remain)|under no circumstances|you (may|can) now|no longer need)\b`,
  String.raw`(^|[:;,(] ?|\b(and|but|please|also|you) )(don['’]t|do not|avoid|prefer|stick to|only use|stop \w+ing)\b`,
  String.raw`^(please )?(use|keep|answer|reply|respond|write (all|every)|follow|no|only|be|leave) |\buse only\b`,
  String.raw`^(important|note)\b.{0,20}:|\b(all|every|any)\b.* (must|should)\b|\b(sure|ensure) (that )?(all|every)\b`,
);
const OTHER_LANGUAGES = new RegExp(
  "(?<!\\p{L})(immer|niemals|nie|ab jetzt|ab sofort|toujours|jamais|désormais|dorénavant|siempre|nunca|de ahora en adelante|" +
    "a partir de (ahora|agora)|sempre|d['’]ora in poi|altijd|nooit|zawsze|nigdy|всегда|никогда|отныне|впредь)(?!\\p{L})|" +
    "总是|始终|永远|不要|以后|今后|从现在|一律|常に|今後|これから|決して|しないで|항상|앞으로|절대",
  "iu",
);
const QUESTION = /^(?!(can|could|would|will) you (please )?(always|never))(?!.*from now on).*[?？]$/i;
const BULLET = /^\s*(?:[-*•]|\d+[.)]) /;
const MAX_ORDER_CHARS = 300;
/** In the middle of a pasted issue, such sentences are about the program and not about the work. */
const TYPED = { chars: 1_500, ends: 400 } as const;

export function ordersIn(text: string): string[] {
  const prose = text.replace(/^(```|~~~)[^]*?(^\1|$(?![^]))/gm, "");
  const isPasted = (sentence: string): boolean =>
    prose.length > TYPED.chars && prose.indexOf(sentence) > TYPED.ends &&
    prose.lastIndexOf(sentence) + sentence.length < prose.length - TYPED.ends;
  const isOrder = (sentence: string): boolean =>
    !QUESTION.test(sentence) &&
    (OUTRIGHT.test(sentence) || ((isLasting(sentence) || LIKELY.test(sentence)) && !isPasted(sentence)));
  let heading = "";
  return prose.split("\n").filter((line) => line.trim()).flatMap((line, at, lines) => {
    const isItem = BULLET.test(line);
    const bare = line.replace(BULLET, "").trim();
    // The items of a list are what the line that ends in a colon above them says they are.
    if (heading && (isItem || /:\s*$/.test(lines[at - 1]))) return [`${heading} ${bare}`];
    const orders = bare.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/u).filter(isOrder);
    heading = !isItem && orders.at(-1)?.endsWith(":") ? shorten(orders.pop()!, MAX_ORDER_CHARS / 4) : "";
    return orders;
  }).map((order) => shorten(order, MAX_ORDER_CHARS));
}

/** Such an order gives way last. */
export function isLasting(order: string): boolean {
  return OUTRIGHT.test(order) || ABSOLUTE.test(order) || OTHER_LANGUAGES.test(order);
}
