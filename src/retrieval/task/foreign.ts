// Whether a task is written in another language than the code is.
import { termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import type { Repository } from "../evidence/repository.ts";
import { analyseTask } from "./analyse.ts";

const ENGLISH = glue(`the a an and or of to in on for with from by is are be it its this that when should not does`);
/** Of languages that can go a whole sentence in ASCII. None is a word of English, or a common name in code. */
const NOT_ENGLISH = glue(
  `el los las una por que cuando debe pero como al la le les des du une est pas pour dans avec qui quand doit sur
  der das und nicht ist wird mit bei beim wenn soll ein eine einen dem den auf zu von il di che della nel gli
  da uma para nao quando deve ao na het een niet wordt voor bij moet van yang dan tidak untuk dengan pada
  nie jest przy dla ne se je och att inte som ikke og ei ja bir ve ile nu este ang ng ya kwa de del`,
);
/** With more of its words in the code, the code speaks that language too, if only in its comments. */
const MOST_KNOWN = 0.5;

export async function isForeign(task: string, { knowledge, isSource }: Repository): Promise<boolean> {
  const words = wordsOf(analyseTask(task).prose.replace(/`[^`\n]*`|"[^"\n]*"/g, " ").toLowerCase());
  const foreign = words.filter((word) => NOT_ENGLISH.has(word) || /\P{ASCII}/u.test(word));
  if (foreign.length <= words.filter((word) => ENGLISH.has(word)).length) return false;
  const terms = [...new Set(words.flatMap((word) => termsOfWord(word)))];
  const { text } = await knowledge.matchFiles(terms);
  // A catalogue of translations has every language's words.
  return terms.filter((term) => text.documentsWith(term).some(isSource)).length < terms.length * MOST_KNOWN;
}

function glue(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}
