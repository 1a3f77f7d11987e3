// What a turn takes over from those before it.
import type { Conversation } from "../context/conversation.ts";
import { fatesOf } from "./file-states.ts";
import { recap } from "./recap.ts";
import type { Turn } from "./types.ts";

/** `wholly`: it means nothing without the earlier turns. `partly`: it may go on from them, or start on something new. */
type Leaning = "wholly" | "partly" | "not";

const OPENS_AS_SEQUEL = /^\W*(now|also|and|but|then|next|ok(ay)?|yes|no|great|good|thanks|actually)\b/i;
const GOES_ON =
  /^\W*(instead|same|again|and (for|in|with)|(what|how) about)\b|\b(too|again|instead|as well|(to|for|in|on|of|with) (it|that|this|them))\W*$/i;
const POINTER = /\b(it|its|that|this|them|they|those|these|there|the same|your|you (suggest|propos|mention)ed)\b/i;
const POINTS_NOWHERE =
  /\b((is|are) there|there('s| is| are)|(so|such|sure|ensure|check) that|(?<=\ban? ([\w-]+ ){1,3})(?<!\b(to|for|in|on|of|with|like|about) )that(?= \w))\b/gi;
/** What any piece of code or any answer has. */
const GENERIC = "same|first|second|third|last|other|rest|result|value|change|fix|code|function|method|class|file|" +
  "test|bug|error|name|docstring|comment|option|suggestion";
/** Where a message names what it is about: a name from code, a noun, or the subject of a question. */
const SUBJECTS = [
  /\w[._/]\w|[a-z][A-Z]|`|\bthis (project|repo|code ?base)/,
  new RegExp(String.raw`\bthe (?!(${GENERIC})s?\b)\w|\ban? .* (and|so|when|if|because) `, "i"),
  /(?<=^\W*(how|where|what|why|when) (is|are|does|do) )(?!(it|its|th(e|at|is|ey|ose|ese)|you|your|we|I)\b)\w/i,
];
const POINTER_WORDS = 7;
const ASSENTS =
  /^\W*((ok(ay)?|yes|yeah|sure|great|good|fine|please|now|then|and|just)\b\W*)*((do|make|apply|implement|fix|try) (it|that|this|so|them|those|these)( changes?)?( (again|now|please))*|go ahead|proceed|try again)?\W*$/i;
/** A message this short names no subject. Without spaces or English, only its length tells. */
const FEW = { words: 4, characters: 60 } as const;
const MAX_CHAIN = 4;
const MAX_BACKGROUND_CHARS = 1_200;
const MAX_PLACES = 12;

export function conversationFor(repo: string, turns: readonly Turn[], text: string): Conversation | undefined {
  if (turns.length === 0) return undefined;
  const fates = fatesOf(repo, turns);
  const recent = turns.slice(-MAX_CHAIN);
  const leaning = leaningOf(text);
  const start = recent.findLastIndex((turn) => leaningOf(turn.text) === "not");
  const chain = leaning === "not" ? [] : recent.slice(Math.max(0, start));
  const placed = chain.length > 0 ? chain : recent.filter(({ ended }) => ended?.places?.length).slice(-1);
  const places = placed.toReversed().flatMap(({ ended }) => ended?.places ?? []).slice(0, MAX_PLACES);
  const names = places.slice(0, 2).map(({ path, name }) => name ? `\`${name}\` in ${path}` : path);
  const said = chain.toReversed().map((turn) => turn.text);
  const meant = turns.findLast((turn) => !isAssent(turn.text));
  const answer = meant?.kind === "ask" && meant.ended?.reply || "";
  // Names and a whole answer would outweigh whatever the message itself names.
  const words = leaning === "wholly" ? [...names, ...said, answer] : said;
  return {
    recap: (tokens) => recap(turns, fates, tokens),
    background: words.filter(Boolean).map((one) => one.slice(0, MAX_BACKGROUND_CHARS)).join("\n"),
    proposal: isAssent(text) ? answer || meant?.text : undefined,
    places,
  };
}

export function leaningOf(text: string): Leaning {
  const opening = text.trim().split("\n")[0].slice(0, 300).replace(POINTS_NOWHERE, "…");
  const subject = Math.min(...SUBJECTS.map((pattern) => opening.search(pattern)).filter((at) => at >= 0));
  const beforePointer = opening.slice(0, subject).split(POINTER)[0];
  const pointsBack = POINTER.test(opening.slice(0, subject)) && beforePointer.split(" ").length <= POINTER_WORDS;
  if (pointsBack || isAssent(text)) return "wholly";
  if (GOES_ON.test(opening)) return "partly";
  const isForeign = /[^\p{ASCII}\p{P}]/u.test(opening);
  const isBare = (opening.split(/\s+/).length <= FEW.words || isForeign) && text.trim().length <= FEW.characters;
  return subject === Infinity && (isBare || OPENS_AS_SEQUEL.test(opening)) ? "partly" : "not";
}

function isAssent(text: string): boolean {
  return text.length <= FEW.characters && /\w/.test(text) && ASSENTS.test(text);
}
