// What other agents may ask. Names and arguments are a public contract; descriptions are read by their models.
import { z } from "zod";
import { type Question, QUESTIONS } from "../app/requests.ts";

const DEFAULT_TOKENS = 8_000;
const MIN_TOKENS = 256;
const DEFAULT_LIMIT = 100;
const DEFAULT_SEARCH_LIMIT = 20;

const words = (): z.ZodString => z.string().trim().min(1);

export const INSTRUCTIONS: string = "cra knows this repository's code, imports, tests and history. Start a task with " +
  "`retrieve`, which returns the code that the task needs within a token budget; use the other tools to follow up. " +
  "Every answer reflects the files as they are now, unsaved edits aside. No tool changes them.";

export const RETRIEVE_DESCRIPTION: string = "Finds the code that a task needs, and returns it within a token budget: " +
  "the definitions most likely to change in full, with the code and tests around them. " +
  "With weak evidence it says so, and gives a map of the repository. " +
  "Quote error messages, stack traces and names as they stand.";

export const RETRIEVE_INPUT = z.strictObject({
  task: words().describe("What is to be done or found: an issue, a question, or the output of a failing test"),
  max_tokens: z.int().min(MIN_TOKENS).default(DEFAULT_TOKENS).describe("The most tokens of context to return"),
  files: z.array(words()).optional().describe("Paths that are known to matter, and are always included"),
  symbols: z.array(words()).optional().describe("Definitions that are known to matter, such as Cart.total"),
});

export type RetrieveInput = z.output<typeof RETRIEVE_INPUT>;

const SUBJECTS = {
  NAME: "A name, which may be qualified: total or Cart.total",
  PATH: "A file's path from the top of the repository",
  TEXT: "Any words or identifiers",
} as const;

/** A tool for each question of `cra query`, with its description. */
export const QUERY_TOOLS: Readonly<Record<Question, string>> = {
  symbol: "Finds where a function, class or other name is defined.",
  refs: "Lists the lines of code that use a name, matched by spelling.",
  deps: "Lists the repository's files that a file imports.",
  dependents: "Lists the files that import a file.",
  cochange: "Lists the files that commits most often change along with a file.",
  tests: "Lists the test files that exercise a file, closest first.",
  outline: "Gives a file's purpose, and its definitions with their lines.",
  search: "Ranks files by how well they match some words, each with its best line.",
  unresolved: "Lists the imports that should lead into the repository and do not.",
};

/** Its argument is named after what the question takes: `name`, `path` or `text`. */
export function queryInput(question: Question): z.ZodObject {
  const takes = QUESTIONS[question];
  const limit = question === "search" ? DEFAULT_SEARCH_LIMIT : DEFAULT_LIMIT;
  return z.strictObject({
    ...takes && { [takes.toLowerCase()]: words().describe(SUBJECTS[takes]) },
    limit: z.int().min(1).default(limit).describe("The most results to return"),
  });
}
