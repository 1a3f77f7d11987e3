// Finds the sentences in which a user says how to work from now on.
import { shorten } from "../core/prompt-text.ts";

const ENGLISH = [
  String
    .raw`\b(from now on|from here on|going forward|in (the )?future|henceforth|at all times|as a rule|remember|keep in mind`,
  String
    .raw`|(every|each) time you|whenever you|for (all|every|the rest of)\b.*\b(changes?|answers?|session|conversation|turns?)`,
  String
    .raw`|rule:|convention|I (always |never )?(prefer|like|hate|dislike)|we (always|never|use|prefer|only|don['’]t|do not|target)`,
  String.raw`|(must|should) (always|never|stay|remain)|under no circumstances|you (may|can) now|no longer need)`,
  String
    .raw`|(^|[:;,(] ?|\b(and|but|please|also|you) )(always|never|don['’]t|do not|avoid|prefer|stick to|only use|use only|stop \w+ing)\b`,
  String.raw`|^(please )?(use|keep|answer|reply|respond|write (all|every)|follow|no) `,
].join("");
const OTHER_LANGUAGES = new RegExp(
  "(?<!\\p{L})(immer|niemals|nie|ab jetzt|ab sofort|toujours|jamais|désormais|dorénavant|siempre|nunca|de ahora en adelante|" +
    "a partir de (ahora|agora)|sempre|d['’]ora in poi|altijd|nooit|zawsze|nigdy|всегда|никогда|отныне|впредь)(?!\\p{L})|" +
    "总是|始终|永远|不要|以后|今后|从现在|一律|常に|今後|これから|決して|しないで|항상|앞으로|절대",
  "iu",
);
const ORDER = new RegExp(ENGLISH, "i");
const MAX_ORDER_CHARS = 300;
/** In a pasted issue, such sentences are about the program and not about the work. */
const MAX_TYPED_CHARS = 1_500;

export function ordersIn(text: string): string[] {
  const prose = text.replace(/^(```|~~~)[^]*?(^\1|$(?![^]))/gm, "");
  const typed = prose.length > MAX_TYPED_CHARS ? `${prose.slice(0, 400)}\n${prose.slice(-400)}` : prose;
  // A list belongs to the line that ends in a colon above it.
  const lines = typed.replace(
    /:\n((?:\s*(?:[-*•]|\d+[.)]) .*\n?)+)/g,
    (_, list: string) => `: ${list.trim().replace(/\.?\s*\n\s*/g, "; ")}\n`,
  );
  return lines.split(/\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/u).map((sentence) => sentence.trim())
    .filter((sentence) => !/[?？]$/.test(sentence) && (ORDER.test(sentence) || OTHER_LANGUAGES.test(sentence)))
    .map((sentence) => shorten(sentence, MAX_ORDER_CHARS));
}

/** Whether it says outright that it is meant to last, and so gives way last. */
export function isLasting(order: string): boolean {
  return /\b(from (now|here) on|going forward|future|always|never|rule|remember|(every|each) time|whenever)\b/i.test(
    order,
  ) ||
    OTHER_LANGUAGES.test(order);
}
