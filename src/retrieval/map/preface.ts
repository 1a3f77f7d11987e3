// What stands above the files of a context when they cannot be relied on: a caveat, and a map.
import { countTokens } from "../../core/tokens.ts";
import type { Repository } from "../evidence/repository.ts";
import type { RetrievalResult } from "../types.ts";
import { drawMap, type MapOrder } from "./map.ts";

export type Preface = Pick<RetrievalResult, "preface" | "hasMap">;

export interface PrefaceOrder extends MapOrder {
  readonly isWeak: boolean;
  readonly hasMap: boolean;
}

const WEAK = "The evidence is weak: little in the task points to any code.";
const USE_THE_MAP = "Any code shown is a guess, so get the files that you need.";
/** With less than this for the map, the map says more than the caveat does. */
const LEAST_MAP_TOKENS = 40;

/** It takes at most `tokens`, with the blank line that follows it. */
export async function writePreface(repository: Repository, order: PrefaceOrder): Promise<Preface> {
  const { isWeak, hasMap, tokens } = order;
  const words = isWeak ? `${WEAK}${hasMap ? ` ${USE_THE_MAP}` : ""}\n` : "";
  const caveat = countTokens(words) + (hasMap ? LEAST_MAP_TOKENS : 1) <= tokens ? words : "";
  const map = hasMap ? await drawMap(repository, { ...order, tokens: tokens - countTokens(caveat) - 1 }) : "";
  return { preface: caveat + map, hasMap: map !== "" };
}

/** The text of a context. */
export function underPreface(preface: string, files: string): string {
  return [preface, files].filter(Boolean).join("\n");
}

/** What a preface leaves for the files. */
export function roomUnder(preface: string, tokens: number): number {
  return preface ? tokens - countTokens(preface) - 1 : tokens;
}
