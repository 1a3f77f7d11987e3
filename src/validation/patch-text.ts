// What the text of a patch says of it, whatever its tests do.
import { diffLines } from "diff";
import { decodeText } from "../core/decode.ts";
import { findTailoring } from "../edits/guard/tailoring.ts";
import type { Patch } from "./patch.ts";
import type { Changes } from "./types.ts";

/** Where the code is made to please these tests, or its own. */
export function tailoringIn({ code, tests }: Patch, testSources: readonly string[]): Promise<string[]> {
  const own = tests.map((change) => linesOf(change).filter(({ added }) => added).map(({ value }) => value).join(""));
  return findTailoring(code, [...testSources, ...own]);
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

function linesOf({ before, after }: Changes[number]): { added: boolean; removed: boolean; value: string }[] {
  const [oldText, newText] = [before, after].map((bytes) => (bytes && decodeText(bytes)?.text) ?? "");
  return diffLines(oldText, newText);
}
