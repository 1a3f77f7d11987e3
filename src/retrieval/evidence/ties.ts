// Whether anything ties a task to the repository. Scores cannot tell: they are shares of the best match, however poor.
import { wholeTerm } from "../../knowledge/terms.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import { queryOf } from "../task/queries.ts";
import { definersOf } from "./named.ts";
import type { Repository } from "./repository.ts";
import type { SignalSheet } from "./sheet.ts";

/** With nothing named, some file must hold at least this share of the title's words, or of the prose's. */
const MIN_SHARED_WORDS = 0.3;
const NAMING_SIGNALS: readonly string[] = ["definesNamed", "definesUsed", "pathNamed", "inTrace", "namedCommit"];
/** A plain word that more files hold may be a definition's name by chance. */
const COMMON = { share: 0.03, files: 6 } as const;

export function isTied(
  sheet: SignalSheet,
  { isSource }: Repository,
  task: TaskAnalysis,
  { text, names, metadata }: FileMatches & { metadata: Matches },
): boolean {
  return NAMING_SIGNALS.some((signal) => sheet.column(signal).some((value) => value >= Math.log1p(1 / 2))) ||
    task.mentions.some((word) =>
      word.inTitle && isRareWord(word.name, text) && definersOf(word, names).some(isSource)
    ) ||
    [text, metadata].some((matches) => sharesWords(task, matches));
}

export function isRareWord(word: string, inFiles: Matches): boolean {
  return inFiles.documentsWith(wholeTerm(word)).length <= Math.max(COMMON.files, COMMON.share * inFiles.lengths.length);
}

function sharesWords(task: TaskAnalysis, inFiles: Matches): boolean {
  return [task.title, task.prose, task.code].some((text) => {
    const terms = [...queryOf(text).keys()];
    const held = new Uint32Array(inFiles.lengths.length);
    for (const term of terms) for (const file of inFiles.documentsWith(term)) held[file]++;
    // In a large repository, any one word turns up somewhere by chance.
    const byChance = terms.length > 2 && held.length > 200 ? 1 : 0;
    return held.some((count) => count > byChance && count - byChance >= (terms.length - byChance) * MIN_SHARED_WORDS);
  });
}
