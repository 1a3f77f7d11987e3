// What other agents may ask. Names and arguments are a public contract; descriptions are read by their models.
import { z } from "zod";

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
  "Quote error messages, stack traces and names as they stand.";

export const RETRIEVE_INPUT = z.strictObject({
  task: words().describe("What is to be done or found: an issue, a question, or the output of a failing test"),
  max_tokens: z.int().min(MIN_TOKENS).default(DEFAULT_TOKENS).describe("The most tokens of context to return"),
  files: z.array(words()).optional().describe("Paths that are known to matter, and are always included"),
  symbols: z.array(words()).optional().describe("Definitions that are known to matter, such as Cart.total"),
});

export type RetrieveInput = z.output<typeof RETRIEVE_INPUT>;

const SUBJECTS = {
  name: "A name, which may be qualified: total or Cart.total",
  path: "A file's path from the top of the repository",
  text: "Any words or identifiers",
} as const;

export interface QueryTool {
  readonly description: string;
  /** The argument that holds what is asked about. */
  readonly subject?: keyof typeof SUBJECTS;
  readonly limit?: number;
}

/** Named as the questions of `cra query`. */
export const QUERY_TOOLS: Readonly<Record<string, QueryTool>> = {
  symbol: { subject: "name", description: "Finds where a function, class or other name is defined." },
  refs: { subject: "name", description: "Lists the lines of code that use a name, matched by spelling." },
  deps: { subject: "path", description: "Lists the repository's files that a file imports." },
  dependents: { subject: "path", description: "Lists the files that import a file." },
  cochange: { subject: "path", description: "Lists the files that commits most often change along with a file." },
  tests: { subject: "path", description: "Lists the test files that exercise a file, closest first." },
  outline: { subject: "path", description: "Gives a file's purpose, and its definitions with their lines." },
  search: {
    subject: "text",
    description: "Ranks files by how well they match some words, each with its best line.",
    limit: DEFAULT_SEARCH_LIMIT,
  },
  unresolved: { description: "Lists the imports that should lead into the repository and do not." },
};

export function queryInput({ subject, limit = DEFAULT_LIMIT }: QueryTool): z.ZodObject {
  return z.strictObject({
    ...subject && { [subject]: words().describe(SUBJECTS[subject]) },
    limit: z.int().min(1).default(limit).describe("The most results to return"),
  });
}
