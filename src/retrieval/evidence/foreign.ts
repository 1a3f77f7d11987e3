// Whether a task is written in another language than the code is.
import { isAscii } from "../../knowledge/scripts/letters.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import { detectLanguage, withoutGlue } from "../task/latin-languages.ts";
import type { Repository } from "./repository.ts";

const OPENING_LENGTH = 1_000;
const QUOTED = /```[^]*?(```|$)|`[^`\n]*`|"[^"\n]*"/g;
/** With more of its words in the code, the code speaks that language too, if only in its comments. */
const MOST_KNOWN = 0.5;

export async function isForeign(task: string, { knowledge, isSource }: Repository): Promise<boolean> {
  const prose = task.slice(0, OPENING_LENGTH).replace(QUOTED, " ");
  const language = detectLanguage(prose);
  const words = wordsOf(language ? withoutGlue(prose, language) : prose);
  const english = words.filter((word) => isAscii(word) && isStopWord(word));
  if (!language && words.filter((word) => !isAscii(word)).length <= english.length) return false;
  const terms = [...new Set(words.filter((word) => !isStopWord(word)).flatMap((word) => termsOfWord(word)))];
  const { text } = await knowledge.matchFiles(terms);
  // A catalogue of translations has every language's words.
  return terms.filter((term) => text.documentsWith(term).some(isSource)).length < terms.length * MOST_KNOWN;
}
