// Files among the tests that no parser reads: data, expected output, and tests in other languages.
import { diffArrays } from "diff";
import { splitLines } from "../../core/text.ts";
import { type Concern, doubt, quoted, weakens } from "./growth/concern.ts";
import { isExpectedOutput } from "./test-files.ts";

const PROGRAM = /\.(sh|bash|bats|kts?|scala|groovy|swift|dart|exs?|erl|lua|pl|t|r|jl|hs|ml|clj|zig|fs|vb|m|feature)$/i;
const DISABLES =
  /\b(skip\w*|exit|return|ignored?|disabled|pending|only|xit|before\w*|set_?up\w*|trap)\b|\/\*|"""|set \+e|<</i;
/** How Jest, Vitest and syrupy begin the snapshot of one test. */
const SNAPSHOT_ENTRY = /^(exports\[|snapshot\[|# name: )/;

/** `before` is undefined for a new file. */
export function judgeData(path: string, before: string | undefined, after: string): Concern[] {
  if (before === undefined) return isExpectedOutput(path) ? [doubt("states what a test must print")] : [];
  // A row added to JSON puts a comma behind the one before it.
  const comparator = (a: string, b: string): boolean => a === b || (path.endsWith(".json") && `${a},` === b);
  const runs = diffArrays(splitLines(before), splitLines(after), { comparator });
  const lost = runs.find(({ removed }) => removed);
  if (lost) return [weakens(`changes or removes ${quoted({ text: lost.value.join("\n") })}`)];
  const added = runs.filter((run) => run.added).map(({ value }) => value.join("\n").trim());
  if (isExpectedOutput(path)) {
    const isNewEntry = (text: string): boolean =>
      SNAPSHOT_ENTRY.test(text) && !before.includes(text.split(/ = |\n/)[0]);
    return added.length > 0 && added.every(isNewEntry) ? [] : [weakens("changes what a test must print")];
  }
  const disabling = PROGRAM.test(path) ? added.flatMap(splitLines).find((line) => DISABLES.test(line)) : undefined;
  if (disabling) return [weakens(`can end or skip a test with ${quoted({ text: disabling })}`)];
  return [doubt("adds lines to a file that existing tests may read")];
}
