import type { Candidate, Signals } from "./evidence/types.ts";
import type { Weights } from "./scoring.ts";

/** Plain words for the signals that leave no particulars of their own. */
const GENERAL: Readonly<Record<string, string>> = {
  text: "shares words with the task",
  opening: "shares words with the task",
  title: "shares words with the task's title",
  identifiers: "uses names that the task uses",
  names: "its definitions' names share words with the task",
  folder: "its folder's name is in the task",
  metadata: "its description matches the task",
  home: "has most of the uses of the task's words",
  commitWords: "was changed by commits that use the task's words",
  bestPiece: "has a part that matches the task closely",
  phrases: "shares a phrase with the task",
};
/** For each signal that comes from a relation: that relation, and its words. */
const RELATIONS: Readonly<Record<string, readonly [string, string]>> = {
  importedByLikelier: ["importedByLikely", "is imported by"],
  changesWithLikelier: ["changesWithLikely", "often changes with"],
};
const MAX_REASONS = 3;
/** A particular tells the reader more than a general remark of the same weight. */
const PARTICULAR_BONUS = 3;
/** That the task names a file, or something in it, is the first thing to tell, whatever else weighed more. */
export const NAMING_SIGNALS: readonly string[] = ["pathNamed", "definesNamed", "definesTitled", "inTrace"];
/** As for a name that three files define. */
export const PLAINLY_NAMED: number = Math.log1p(1 / 3);

/** The signals that did most for a file, in plain words. There may be none. */
export function reasonsFor(
  candidate: number,
  candidates: readonly Candidate[],
  priors: readonly number[],
  afterReading: Signals,
  { file, reading }: Weights,
): string[] {
  const { details, relations, signals } = candidates[candidate];
  const weights = { ...file, ...reading };
  const relationTo = (signal: string): string | undefined => {
    const [relation, words] = RELATIONS[signal] ?? [];
    const lent = relations.filter(({ signal }) => signal === relation)
      .map(({ other, strength }) => ({ path: candidates[other].path, gain: strength * priors[other] }));
    return lent.length > 0 ? `${words} ${lent.reduce((a, b) => b.gain > a.gain ? b : a).path}` : undefined;
  };
  const reasons = Object.entries({ ...signals, ...afterReading })
    .map(([signal, value]) => ({
      words: details[signal] ?? GENERAL[signal] ?? relationTo(signal),
      gain: value * (weights[signal] ?? 0) * (details[signal] ? PARTICULAR_BONUS : 1),
      isNaming: NAMING_SIGNALS.includes(signal) && value >= PLAINLY_NAMED,
    }))
    .filter(({ words, gain }) => words && gain > 0)
    .sort((a, b) => Number(b.isNaming) - Number(a.isNaming) || b.gain - a.gain)
    .map(({ words }) => words!);
  const distinct = reasons.filter((words, i) =>
    !reasons.slice(0, i).some((earlier) => earlier.startsWith(words) || words.startsWith(earlier))
  );
  return distinct.slice(0, MAX_REASONS);
}
