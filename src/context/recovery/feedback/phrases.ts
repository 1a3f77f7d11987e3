// Cuts prose into the phrases that each ask for one thing.
import { codeNamesIn, contentWords, pathsIn } from "../words.ts";

export interface Phrase {
  readonly text: string;
  /** The sentence around it. */
  readonly sentence: string;
  /** `lack`: the sentence says that something is wanted. `content`: that something is there, or is fine. */
  readonly tone: "lack" | "neutral" | "content";
}

const LACK = new RegExp(
  String.raw`\b(needs?|needed|missing|lack(s|ing)?|without|requires?|want|omits?|absent|unknown|unclear|unsure|` +
    String.raw`show me|give me|provide|please|would help|no (idea|information|context|sign|view)|nothing|nowhere|` +
    String.raw`none of|but not|no [^.]* (is|are) (shown|given|provided|included)|` +
    String.raw`(must|have to|like to) (see|read|know|look)|(can(no|['’])t|unable to|not|never|\w+n['’]t)( \w+){0,2} ` +
    String.raw`(see|seen|find|know|tell|shown?|given|included?|provided|specif\w+|mention\w*|visible|sure|clear|have|` +
    String.raw`here|among|in the context))\b|\?$`,
  "i",
);
const CONTENT =
  /\b(is|are|looks?|seems?) (\w+ )?(fine|clear|good|right|sound|simple|enough|shown|here|visible|provided|correct)\b|^I (can see|understand|have the)\b/i;
const TURN = /,? (?:but|however|yet),? /i;
/** What leads up to the thing that is asked for. */
const LEAD_IN =
  /^.*?\b(needs?( to (see|know|read|understand|look at))?|(?<=(am|is|are|['’]m|^|[:,]|for) ?)missing( context| is)?|lacks?|for want of|(show|give|send) me|can(no|['’])t (see|find|tell)|(not|n['’]t) (know|see|have|mention|specify|say|provide|include|show)( enough| any)?( information (on|about))?|unclear|no (idea|information (on|about)))\b:? +/i;
/** What follows the thing that is asked for. */
const TRAIL_OFF =
  /,? (which |that |and that )?(is|are|was|were) (still )?(missing|absent|not (shown|given|provided|included|specified|defined|visible))\b.*$/i;
/** Such a phrase only points back at what was said before it. */
const BACK_REFERENCE = /^(that|those|it|its|them|their|this|these|from|to)\b/i;
const QUESTION_WORD = /^(how|what|where|which|when|why|who|whether|whatever)\b/i;
const CLAUSE = /\b(how|what|where|which|when|why|who|whether|whatever|that)\b/i;
const NO_ITEM = /^(so|to|but|or|because|since|as|I|it|we|then|which|that)\b/;
const NOUN_START = /^(the|an?|its|their|our)\b/i;
const SEPARATOR = /(,? (?:and also|and|as well as|plus|along with) |, )/;

export function phrasesOf(prose: string): Phrase[] {
  const sentences = prose.split(/(?<=\S[.!?;])(?<!\b(?:e\.g|i\.e|etc)\.)\s+|\n+/)
    .map((sentence) => sentence.replace(/^\s*([-*•]|\d+[.)])\s+/, "").trim())
    .filter(Boolean);
  // A heading such as "Missing:" speaks for the list below it.
  const heading = sentences.findIndex((sentence) => sentence.endsWith(":") && LACK.test(sentence));
  return sentences.flatMap((sentence, i): Phrase[] => {
    const tone = LACK.test(sentence) || (heading >= 0 && i > heading)
      ? "lack"
      : CONTENT.test(sentence.split(TURN).at(-1)!)
      ? "content"
      : "neutral";
    return wantedIn(sentence).map((text) => ({ text, sentence, tone }));
  });
}

function wantedIn(sentence: string): string[] {
  const [granted, ...turned] = sentence.replace(/[.!?;:]+$/, "").split(TURN);
  // In "the view is here, but not its form", only the second half asks.
  const second = turned.join(" ");
  const isConcession = !LACK.test(granted) &&
    (namesIn(second) > 0 || contentWords(second).length > (CONTENT.test(granted) ? 1 : 2));
  const whole = (isConcession ? turned : [granted, ...turned]).join(", but ");
  const subject = whole.replace(TRAIL_OFF, "");
  const clause = isOwnSubject(subject) ? subject : whole;
  const leadIn = LEAD_IN.exec(clause)?.[0] ?? "";
  const rest = clause.slice(leadIn.length);
  if (leadIn && namesIn(leadIn) === 0 && isOwnSubject(rest)) return itemsOf(rest);
  const isEmpty = leadIn && namesIn(clause) === 0 && contentWords(leadIn).length < 2;
  return isEmpty || contentWords(clause).length === 0 ? [] : [clause];
}

function namesIn(text: string): number {
  return codeNamesIn(text).length + pathsIn(text).length;
}

function isOwnSubject(phrase: string): boolean {
  return namesIn(phrase) > 0 || contentWords(phrase).length > (BACK_REFERENCE.test(phrase) ? 2 : 0);
}

/** Splits "the schema and the patterns", but not "how it is signed and verified". */
function itemsOf(list: string): string[] {
  const [first, ...rest] = list.split(SEPARATOR);
  const items = [first];
  for (let i = 0; i < rest.length; i += 2) {
    const [separator, part, last] = [rest[i], rest[i + 1], items.at(-1)!];
    const words = contentWords(part).length;
    const isNounPhrase = !CLAUSE.test(last) && !NO_ITEM.test(part) && contentWords(last).length > 0 &&
      words >= (NOUN_START.test(part) ? 1 : 2);
    const isOwnQuestion = QUESTION_WORD.test(part) && separator !== ", " && words >= 3 &&
      !/\b(it|they|them|that|this)\b/.test(part);
    if (isNounPhrase || isOwnQuestion) items.push(part);
    else items[items.length - 1] += separator + part;
  }
  return items;
}
