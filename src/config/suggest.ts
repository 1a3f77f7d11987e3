import { editDistance } from "../core/edit-distance.ts";

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "");
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: editDistance(plain(word), plain(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, word.length / 3) && best.edits < word.length ? best.candidate : undefined;
}

/** A sentence to append to an error, with its leading space; empty if no candidate is close. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const meant = closest(word, candidates);
  return meant ? ` Did you mean ${meant}?` : "";
}
