// What a turn takes over from those before it.
import type { Conversation } from "../context/conversation.ts";
import { fatesOf } from "./file-states.ts";
import { recap } from "./recap.ts";
import type { Turn } from "./types.ts";

const OPENS_AS_SEQUEL =
  /^\W*(now|also|and|but|then|next|ok(ay)?|yes|no|great|good|thanks|actually|instead|same|again|(what|how) about)\b/i;
const POINTS_BACK =
  /^\W*(\S+\s+){0,6}?(it|its|that|this(?! (project|repo|code ?base))|them|they|those|these|there|the same)\b|\b(it|that|this|them|too|again|instead|as well)\W*$/i;
const ASSENTS =
  /^\W*((ok(ay)?|yes|yeah|sure|great|good|fine|please|now|then|and|just)\b\W*)*((do|make|apply|implement|fix|try) (it|that|this|so|them|those|these)( changes?)?( (again|now|please))*|go ahead|proceed|try again)?\W*$/i;
/** A message this short names no subject. Without spaces or English, only its length tells. */
const FEW = { words: 4, characters: 60 } as const;
const MAX_CHAIN = 4;
const MAX_BACKGROUND_CHARS = 1_200;
const MAX_PLACES = 12;

export function conversationFor(repo: string, turns: readonly Turn[], text: string): Conversation | undefined {
  const last = turns.at(-1);
  if (!last) return undefined;
  const fates = fatesOf(repo, turns);
  const recent = turns.slice(-MAX_CHAIN);
  const chain = leansOnEarlier(text)
    ? recent.slice(Math.max(0, recent.findLastIndex((turn) => !leansOnEarlier(turn.text))))
    : [];
  const answer = last.kind === "ask" && chain.length > 0 ? last.ended?.reply ?? "" : "";
  const placed = chain.length > 0 ? chain : recent.filter(({ ended }) => ended?.places?.length).slice(-1);
  const places = placed.toReversed().flatMap(({ ended }) => ended?.places ?? []).slice(0, MAX_PLACES);
  const names = chain.length > 0
    ? places.slice(0, 2).map(({ path, name }) => name ? `\`${name}\` in ${path}` : path)
    : [];
  const words = [...names, ...chain.toReversed().map((turn) => turn.text), answer];
  return {
    recap: (tokens) => recap(turns, fates, tokens),
    background: words.filter(Boolean).map((one) => one.slice(0, MAX_BACKGROUND_CHARS)).join("\n"),
    proposal: /\w/.test(text) && ASSENTS.test(text) ? answer || chain[0]?.text : undefined,
    places,
  };
}

export function leansOnEarlier(text: string): boolean {
  const opening = text.trim().split("\n")[0].slice(0, 300);
  const namesCode = /\w[._/]\w|[a-z][A-Z]|`/.test(opening);
  const isForeign = /[^\p{ASCII}\p{P}]/u.test(opening);
  const isBare = opening.split(/\s+/).length <= FEW.words || isForeign;
  return OPENS_AS_SEQUEL.test(opening) || POINTS_BACK.test(opening) ||
    (!namesCode && isBare && text.trim().length <= FEW.characters);
}
