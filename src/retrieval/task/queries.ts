import type { Query } from "../../knowledge/bm25.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { definedNameTerm, foldedNameTerm, termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import type { TaskAnalysis } from "./analyse.ts";

export interface TaskQueries {
  readonly whole: Query;
  readonly title: Query;
  readonly prose: Query;
  /** The start of the prose, where the problem is usually stated, and the messages that the task quotes. */
  readonly opening: Query;
  /** What is written as code, each name whole. */
  readonly identifiers: Query;
  /** From 0 for one line to about 1 for a whole report, by the log of its number of terms. */
  readonly length: number;
  /** Every term that the index must be asked for. */
  readonly terms: readonly number[];
}

const OPENING_LENGTH = 400;
const MAX_MESSAGES = 2;
const TERMS_OF_A_LINE = 10;
const MAX_LENGTH = 1.5;

export function buildQueries(task: TaskAnalysis): TaskQueries {
  const whole = queryOf(`${task.prose}\n${task.code}`);
  const title = withJoinedNeighbours(queryOf(task.title), task.title);
  const opening = queryOf([task.prose.slice(0, OPENING_LENGTH), ...task.messages.slice(0, MAX_MESSAGES)].join("\n"));
  const asCode = task.mentions.filter(({ name, asCode }) => asCode && !name.includes("."));
  const identifiers = new Map(asCode.flatMap(({ name }) => termsOfWord(name).slice(-1)).map((term) => [term, 1]));
  const names = task.mentions.flatMap(({ name }) => [definedNameTerm(name), foldedNameTerm(name)]);
  const terms = [...new Set([...[whole, title, opening, identifiers].flatMap((query) => [...query.keys()]), ...names])];
  const length = Math.min(MAX_LENGTH, Math.max(0, Math.log((whole.size + 1) / TERMS_OF_A_LINE) / 2));
  return { whole, title, prose: queryOf(task.prose), opening, identifiers, length, terms };
}

/** A repeated term counts for more, but far less than in proportion. */
export function queryOf(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (const word of wordsOf(text)) {
    if (isStopWord(word) || /^\d{1,2}$/.test(word)) continue;
    for (const term of termsOfWord(word)) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return new Map([...counts].map(([term, count]) => [term, 1 + Math.log(count)]));
}

/** People write "foreign key" where the code says `ForeignKey`. */
function withJoinedNeighbours(query: Map<number, number>, text: string): Query {
  const words = wordsOf(text);
  for (let i = 1; i < words.length; i++) {
    if (isStopWord(words[i - 1]) && isStopWord(words[i])) continue;
    const joined = termsOfWord(`${words[i - 1]}_${words[i]}`).at(-1);
    if (joined !== undefined && !query.has(joined)) query.set(joined, 1);
  }
  return query;
}
