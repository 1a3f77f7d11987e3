import { join } from "node:path";
import { decodeText } from "../../core/decode.ts";
import { REDACTED } from "../../core/text-gate.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import { readSmallFile } from "../../workspace/inventory.ts";
import { Refusal } from "../refusal.ts";
import type { EditScope } from "../types.ts";

/** Refuses a change that would write the mark of a redaction into a file. */
export function checkNoRedaction(change: FileChange, scope: EditScope): void {
  const after = textOf(change.after);
  if (!after.includes(REDACTED)) return;
  const read = (path: string): string => textOf(readSmallFile(join(scope.root, path)));
  const before = change.renamedFrom ? read(change.renamedFrom) : textOf(change.before);
  const isInUse = (): boolean => [before, scope.task ?? "", ...scope.shownPaths.map(read)].some(hasMark);
  // Where the project uses the word itself, it still must not take the place of a secret.
  const losesSecret = (): boolean =>
    (scope.gate?.find(before) ?? []).map(({ start, end }) => before.slice(start, end))
      .some((secret) => countOf(secret, after) < countOf(secret, before));
  if (countOf(REDACTED, after) <= countOf(REDACTED, before) || (isInUse() && !losesSecret())) return;
  throw new Refusal(
    `The edit would write ${REDACTED} into ${change.path}. That word stands for text that you were not shown, ` +
      "and is not in the file. Leave the lines that hold it as they are, and write it nowhere else.",
  );
}

function textOf(bytes: Uint8Array | undefined): string {
  return (bytes && decodeText(bytes)?.text) ?? "";
}

function hasMark(text: string): boolean {
  return text.includes(REDACTED);
}

function countOf(part: string, text: string): number {
  return text.split(part).length - 1;
}
