import type { Candidate, Signals } from "./evidence/types.ts";

/** Plain words for the signals that leave no particulars of their own. */
const GENERAL: Readonly<Record<string, string>> = {
  text: "shares words with the task",
  prose: "shares words with the task",
  title: "shares words with the task's title",
  titleCoverage: "shares words with the task's title",
  names: "its definitions' names share words with the task",
  namesTitle: "its definitions' names share words with the task",
  path: "its path shares words with the task",
  pathWhole: "its path shares words with the task",
  namesakeInTitle: "is named after a word of the task's title",
  namesakeInProse: "is named after a word of the task",
  metadata: "its description matches the task",
  messageWords: "holds the words of a message that the task quotes",
  bestPiece: "has a part that matches the task closely",
  bestPieceTitle: "has a part that matches the task closely",
  bestPieceProse: "has a part that matches the task closely",
  phrases: "shares a phrase with the task",
  quotes: "holds a line that the task quotes",
};
const RELATIONS: Readonly<Record<string, string>> = {
  importedByLikely: "is imported by",
  importsLikely: "imports",
  changesWithLikely: "often changes with",
  besideLikely: "is beside",
  pairedWithLikely: "is named like",
  mirrorsLikely: "defines the same names as",
};
const MAX_REASONS = 3;
/** A particular tells the reader more than a general remark of the same weight. */
const PARTICULAR_BONUS = 3;

/** The signals that did most for a file, in plain words. */
export function reasonsFor(
  { details, relations }: Candidate,
  signals: Signals,
  weights: Readonly<Signals>,
  others: readonly { path: string; probability: number }[],
): string[] {
  const relationTo = (signal: string): string | undefined => {
    const lent = relations.filter((relation) => relation.signal === signal)
      .map(({ other, strength }) => ({ path: others[other].path, gain: strength * others[other].probability }));
    return lent.length > 0 ? `${RELATIONS[signal]} ${lent.reduce((a, b) => b.gain > a.gain ? b : a).path}` : undefined;
  };
  const reasons = Object.entries(signals)
    .map(([signal, value]) => ({
      words: details[signal] ?? GENERAL[signal] ?? relationTo(signal),
      gain: value * (weights[signal] ?? 0) * (details[signal] ? PARTICULAR_BONUS : 1),
    }))
    .filter(({ words, gain }) => words && gain > 0)
    .sort((a, b) => b.gain - a.gain)
    .map(({ words }) => words!);
  const distinct = reasons.filter((words, i) =>
    !reasons.slice(0, i).some((earlier) => earlier.startsWith(words) || words.startsWith(earlier))
  );
  return distinct.length > 0 ? distinct.slice(0, MAX_REASONS) : ["is near files that match the task"];
}
