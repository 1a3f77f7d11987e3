// What the text of a patch says of it, whatever its tests do.
import { posix } from "node:path";
import { diffLines } from "diff";
import { findTailoring } from "../edits/guard/tailoring.ts";
import { textOf } from "../edits/guard/tree.ts";
import type { Patch } from "./patch.ts";
import { titleOfTest } from "./runners/names.ts";
import type { Changes } from "./types.ts";

/** A line of an import, be it only one name of a list. */
const IMPORT = /^\s*(import|from|use|using)\b|\brequire\(|^\s*[\w$]+,\s*$/;

/** Where the code is made to please these tests, or its own. */
export function tailoringIn({ code, tests }: Patch, testSources: readonly string[]): Promise<string[]> {
  return findTailoring(code, [...testSources, ...tests.map(addedBy)]);
}

/** Whether its tests import something that its code brings and never use it, so that only the import can fail. */
export function importsInVain({ code, tests }: Patch): boolean {
  const brought = wordsIn(
    code.map((change) => `${change.before ? "" : posix.parse(change.path).name} ${addedBy(change)}`),
  )
    .difference(wordsIn(code.map(({ before }) => textOf(before))));
  const lines = tests.flatMap((change) => addedBy(change).split("\n"));
  const imports = lines.filter((line) => IMPORT.test(line));
  const needed = wordsIn(imports).intersection(brought).difference(wordsIn(["import from const as require"]));
  const isRenamed = imports.some((line) =>
    /\bas\b|\w: *\w|\brequire|\binclude\b/.test(line) && !/\{[\w ,]*\}/.test(line)
  );
  return needed.size > 0 && !isRenamed && needed.isDisjointFrom(wordsIn(lines.filter((line) => !IMPORT.test(line))));
}

/** Whether an allowed edit of the tests takes away this test's title, or the name of its class. */
export function takesOutTest({ tests, editsTests }: Patch, reportedName: string): boolean {
  if (!editsTests) return false;
  const [title, words] = [titleOfTest(reportedName), wordsIn([reportedName])];
  return tests.some((change) => {
    const [before, after] = [textOf(change.before), textOf(change.after)];
    return (before.includes(title) && !after.includes(title)) ||
      !wordsIn([before]).difference(wordsIn([after])).isDisjointFrom(words);
  });
}

/** The changed code without its spacing: equal for patches that agree, and as long as they are large. */
export function essenceOf({ code }: Patch): string {
  const changed = code.flatMap((change) => [
    change.path,
    ...linesOf(change).filter(({ added, removed }) => added || removed).map(({ added, value }) =>
      (added ? "+" : "-") + value
    ),
  ]);
  return changed.join("").replace(/\s+/g, "");
}

export function addedBy(change: Changes[number]): string {
  return linesOf(change).filter(({ added }) => added).map(({ value }) => value).join("");
}

function wordsIn(texts: readonly string[]): Set<string> {
  return new Set(texts.join("\n").match(/[\p{L}_$][\p{L}\p{N}_$]*/gu));
}

function linesOf({ before, after }: Changes[number]): { added: boolean; removed: boolean; value: string }[] {
  return diffLines(textOf(before), textOf(after));
}
