// Decides which `=======` divides a block whose text holds such lines too.
import { DIVIDER } from "../../core/edit-markers.ts";
import { Refusal } from "../refusal.ts";
import { isBlank } from "../text/indentation.ts";
import { findMatches } from "./matching.ts";
import type { Replacement } from "./replacement.ts";

export function splitsOf(body: readonly string[]): Replacement[] {
  return body.flatMap((line, at) =>
    DIVIDER.test(line) ? [{ search: body.slice(0, at), replace: body.slice(at + 1) }] : []
  );
}

/** The one split that fits `lines`. Where no SEARCH is in the file, the first, so that its miss gets described. */
export function chooseSplit(path: string, lines: readonly string[], splits: readonly Replacement[]): Replacement {
  if (splits.length === 1) return splits[0];
  const found = splits.filter(({ search }) => search.length > 0 && findMatches(lines, search).length > 0);
  if (found.length === 0) return splits[0];
  // A SEARCH that stops just above one of the file's own dividers has been cut at that very line.
  const fitting = found.filter(({ search }) =>
    findMatches(lines, search).some(({ end }) => !DIVIDER.test(lines[end] ?? ""))
  );
  if (fitting.length !== 1) throw ambiguous(path);
  checkNoStrayDivider(path, fitting[0]);
  return fitting[0];
}

export function checkNoStrayDivider(path: string, { search, replace }: Replacement): void {
  const strays = (lines: readonly string[]): number =>
    lines.filter((line, at) => DIVIDER.test(line) && !isExplained(path, lines, at)).length;
  if (strays(replace) > strays(search)) throw ambiguous(path);
}

/** The underline of a document's heading, or the middle of a quoted conflict or block. */
function isExplained(path: string, lines: readonly string[], at: number): boolean {
  const above = lines[at - 1] ?? "";
  const underlines = /\.(md|markdown|rst|txt|adoc)$|(^|\/)[A-Z]+$/.test(path) && !isBlank(above) &&
    above.trim().length <= lines[at].trim().length && at < lines.length - 1;
  return underlines || lines.slice(0, at).findLast((line) => /^[<=>]{7}/.test(line))?.[0] === "<";
}

function ambiguous(path: string): Refusal {
  return new Refusal(
    `The edit of ${path} is ambiguous: it has more than one ======= line. ` +
      "Write one, and leave the file's own such lines out of the edit.",
  );
}
