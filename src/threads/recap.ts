// The earlier turns in brief. What matters most is kept longest: standing orders, the last turn, then the newest others.
import { bothEnds } from "../context/conversation.ts";
import { bullets } from "../context/sections.ts";
import { oneLine, some } from "../core/format.ts";
import { clip, fenced, paragraphs, section } from "../core/prompt-text.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";
import type { Fate } from "./file-states.ts";
import { isLasting, ordersIn } from "./standing-orders.ts";
import type { Turn } from "./types.ts";

const SHARES = { orders: 0.35, last: 0.5 } as const;
const HEADINGS_TOKENS = 45;
/** So many turns before the last also keep the start of their answer. */
const RECENT = 3;
const BRIEF = { asked: 160, reply: 240 } as const;

export function recap(turns: readonly Turn[], fates: ReadonlyMap<Turn, Fate>, tokens: number): string {
  const last = turns.at(-1);
  if (!last) return "";
  let room = tokens - HEADINGS_TOKENS;
  const orders = bullets(ordersWithin(turns, room * SHARES.orders));
  room -= countTokens(orders);
  const latest = inFull(last, fates.get(last), turns.length > 1 ? room * SHARES.last : room);
  room -= countTokens(latest);
  const lines = turns.slice(0, -1).map((turn, at) =>
    `${at + 1}. ${inBrief(turn, fates.get(turn), at >= turns.length - 1 - RECENT)}`
  );
  // The first turn tends to say what the whole thread is for.
  const [first, ...others] = lines;
  const opening = first !== undefined && (room -= countTokens(first) + 1) >= 0 ? [first] : [];
  const newest = others.slice(others.findLastIndex((line) => (room -= countTokens(line) + 1) < 0) + 1);
  const gap = lines.length - opening.length - newest.length;
  const earlier = [
    ...opening,
    ...gap > 0 ? [`(${plural(gap, "more turn")})`] : [],
    ...newest,
    `${turns.length}. ${latest}`,
  ];
  return paragraphs(
    section("The user's standing instructions, of which a later one overrules an earlier:", orders),
    section("Earlier in this conversation (any code below is as it is now):", earlier.join("\n")),
  );
}

function ordersWithin(turns: readonly Turn[], room: number): string[] {
  const said = turns.flatMap(({ text, ended }) => [text, ...ended?.remarks ?? []]).flatMap(ordersIn);
  const all = [...new Set(said.toReversed())];
  const byWorth = [all.filter(isLasting), all.filter((order) => !isLasting(order))].flatMap(endsFirst);
  const kept = new Set(
    byWorth.filter((order) => countTokens(order) + 2 <= room && (room -= countTokens(order) + 2) >= 0),
  );
  return all.filter((order) => kept.has(order)).reverse();
}

/** Rules tend to be laid down at the start, so a run of later ones must not push those out. */
function endsFirst(orders: readonly string[]): string[] {
  return orders.map((_, at) => orders.at(at % 2 === 0 ? at / 2 : -(at + 1) / 2)!);
}

function inBrief(turn: Turn, fate: Fate | undefined, isRecent: boolean): string {
  const answer = turn.kind === "ask" && isRecent && turn.ended?.reply;
  const outcome = answer ? `You answered: ${oneLine(answer, BRIEF.reply)}` : outcomeOf(turn, fate);
  return `User: ${oneLine(turn.text, BRIEF.asked)}${outcome && ` → ${outcome}`}`;
}

function inFull(turn: Turn, fate: Fate | undefined, room: number): string {
  const { kind, text, ended } = turn;
  const asked = `User: ${bothEnds([text, ...ended?.remarks ?? []].join("\n"), room / 3)}`;
  const outcome = outcomeOf(turn, fate);
  const left = room - countTokens(asked + outcome) - 10;
  const reply = ended?.reply ? bothEnds(ended.reply, kind === "ask" ? left : left / 3) : "";
  const lines = ended?.patch?.split("\n").filter((line) => /^[-+]/.test(line) && !line.startsWith("--- ")) ?? [];
  // Lines that are no longer there would be taken for the code.
  const isCurrent = fate?.state === "in place" && fate.edited.length === 0;
  const change = isCurrent ? clip(lines.filter((line) => line[0] === "+").join("\n"), Math.min(300, left / 2)) : "";
  return [
    asked,
    reply && (kind === "ask" ? `You answered: ${reply}` : reply),
    outcome,
    change && fenced(change, "diff"),
  ]
    .filter(Boolean).join("\n");
}

function outcomeOf({ kind, ended }: Turn, fate: Fate | undefined): string {
  if (!ended || ended.status === "interrupted") return "It was interrupted before it finished.";
  if (!fate) return kind === "solve" ? "Nothing was changed." : ended.reply ? "" : "It got no answer.";
  const files = some(Object.keys(ended.files ?? {}), 4);
  const edited = fate.edited.length > 0 ? ` The user has edited ${some(fate.edited, 4)} since.` : "";
  return {
    "in place": `You changed ${files}.`,
    "taken back": `You changed ${files}, and the user has undone that.`,
    "never applied": `Your change to ${files} was not applied.`,
  }[fate.state] + edited;
}
