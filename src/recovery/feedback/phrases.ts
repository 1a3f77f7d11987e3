// Cuts prose into the phrases that each ask for one thing.
import { contentWords } from "./words.ts";

export interface Phrase {
  readonly text: string;
  /** The sentence around it. */
  readonly sentence: string;
  /** Whether the sentence says that something is lacking. */
  readonly asks: boolean;
}

const LACK = new RegExp(
  String.raw`\b(needs?|needed|missing|lack(s|ing)?|without|requires?|want|omits?|absent|unknown|unclear|unsure|` +
    String.raw`show me|give me|provide|include|send|please|would help|no (idea|information|context|sign|view)|` +
    String.raw`nothing|nowhere|none of|(can(no|['’])t|unable to|not|n['’]t|never)( \w+){0,2} ` +
    String
      .raw`(see|seen|find|know|tell|shown?|given|included?|provided|visible|sure|clear|have|here|in the context))\b|\?$`,
  "i",
);
/** What leads up to the thing that is asked for. */
const LEAD_IN =
  /^.*?\b(needs?( to (see|know|read|understand|look at))?|(?<=(am|is|are|['’]m|^) ?)missing|lacks?|for want of|(show|give|send) me|can(no|['’])t (see|find|tell)|(not|n['’]t) (know|see|have)|no (idea|information (on|about)))\b:? +(?=\S+)/i;
const QUESTION_WORD = /^(how|what|where|which|when|why|who|whether|whatever)\b/i;
const CLAUSE = /\b(how|what|where|which|when|why|who|whether|whatever|that)\b/i;
const NOUN_START = /^(the|an?|its|their|our)\b/i;
const SEPARATOR = /(,? (?:and also|and|as well as|plus|along with) |, )/;

export function phrasesOf(prose: string): Phrase[] {
  const sentences = prose.split(/(?<=[.!?;])(?<!\b(?:e\.g|i\.e|etc)\.)\s+|\n+/)
    .map((sentence) => sentence.replace(/^\s*([-*•]|\d+[.)])\s+/, "").trim())
    .filter(Boolean);
  // A heading such as "Missing:" speaks for the list below it.
  const heading = sentences.findIndex((sentence) => sentence.endsWith(":") && LACK.test(sentence));
  return sentences.flatMap((sentence, i) => {
    const asks = LACK.test(sentence) || (heading >= 0 && i > heading);
    const rest = sentence.replace(LEAD_IN, "");
    const wanted = (contentWords(rest).length > 0 ? rest : sentence).replace(/[.!?;:]+$/, "");
    const isList = wanted.length < sentence.length - 1;
    return (isList ? itemsOf(wanted) : [wanted]).map((text) => ({ text, sentence, asks }));
  });
}

/** Splits "the schema and the patterns", but not "how it is signed and verified". */
function itemsOf(list: string): string[] {
  const [first, ...rest] = list.split(SEPARATOR);
  const items = [first];
  for (let i = 0; i < rest.length; i += 2) {
    const [separator, part, last] = [rest[i], rest[i + 1], items.at(-1)!];
    const isNounPhrase = !CLAUSE.test(last) && !/^(so|to|but|or|because|since|as|I|it|we|then|which)\b/.test(part) &&
      (NOUN_START.test(part) || contentWords(part).length >= 2) && contentWords(last).length > 0;
    const isOwnQuestion = QUESTION_WORD.test(part) && separator !== ", " &&
      !/\b(it|they|them|that|this)\b/.test(part) &&
      contentWords(part).length >= 3;
    if (isNounPhrase || isOwnQuestion) items.push(part);
    else items[items.length - 1] += separator + part;
  }
  return items;
}
