// The tests that match a task best name the code that they exercise, which the task may not.
import { bestOf } from "../../knowledge/bm25.ts";
import type { PieceText } from "./piece-text.ts";
import { relativeToBest } from "./sheet.ts";

const MATCHING_TESTS = 4;

/** The words of those tests, each from 0 to 1 by how well its tests match, and by how few other tests use it. */
export function wordsOfMatchingTests(
  texts: readonly PieceText[],
  byText: Float64Array,
  byTitle: Float64Array,
  isTest: (piece: number) => boolean,
): Map<string, number> {
  const title = relativeToBest(byTitle, isTest);
  const scores = relativeToBest(byText, isTest).map((score, i) => score + title[i]);
  const best = bestOf(scores, MATCHING_TESTS, isTest);
  const tests = texts.filter((_, i) => isTest(i));
  const worths = new Map<string, number>();
  for (const test of best) {
    const worth = (scores[test] / scores[best[0]]) ** 4;
    for (const word of texts[test].words) worths.set(word, (worths.get(word) ?? 0) + worth);
  }
  const usersOf = (word: string): number => tests.reduce((sum, { words }) => sum + Number(words.has(word)), 0);
  return new Map(worths.entries().map(([word, worth]) => [word, Math.min(1, worth / usersOf(word) ** 0.25)]));
}
