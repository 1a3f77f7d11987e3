// Jest, Vitest and Bun show a test that fails as it is marked to in the same way as one that passes.
import type { Outcome, SourceText } from "./runner.ts";
import { SEPARATOR } from "./results.ts";

const MARKED = /\.(?:failing|fails)\(\s*(["'`])(.*?)\1/g;

/** Gives the outcome of a test that the runner passed, by its name: `file > … > title`. */
export function outcomeOfPass(source: SourceText | undefined): (name: string) => Outcome {
  const marked = new Map<string, string[]>();
  return (name) => {
    const [file, ...titles] = name.split(SEPARATOR);
    if (!marked.has(file)) marked.set(file, Array.from((source?.(file) ?? "").matchAll(MARKED), (match) => match[2]));
    return marked.get(file)?.includes(titles.at(-1) ?? "") ? "skipped" : "passed";
  };
}
