// Which parts of a file's lines a patch changed.
import { diffArrays } from "diff";

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Its offset in the file. */
  readonly start: number;
  readonly text: string;
}

/** Lines that were replaced by others. One side may be empty. */
export interface Hunk {
  readonly removed: readonly Line[];
  readonly added: readonly Line[];
  /** How many lines of the new text precede it. */
  readonly position: number;
}

export function linesOf(text: string): Line[] {
  let next = 0;
  return text.split("\n").map((line, index) => {
    const start = next;
    next += line.length + 1;
    return { number: index + 1, start, text: line.replace(/\r$/, "") };
  });
}

const DIFF_DEADLINE_MS = 5_000;

export function hunksBetween(before: readonly Line[], after: readonly Line[]): Hunk[] {
  const texts = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
  const parts = diffArrays(texts(before), texts(after), { timeout: DIFF_DEADLINE_MS });
  if (!parts) return [{ removed: before, added: after, position: 0 }];
  const hunks: Hunk[] = [];
  let [old, position, isOpen] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      const hunk = isOpen ? hunks.pop()! : { removed: [], added: [], position };
      hunks.push(
        added
          ? { ...hunk, added: after.slice(position, position + count) }
          : { ...hunk, removed: before.slice(old, old + count) },
      );
    }
    isOpen = added || removed;
    if (!added) old += count;
    if (!removed) position += count;
  }
  return hunks;
}

/** How many removed lines an added one is compared with. */
const LOOKAHEAD = 8;

/** Pairs of a removed line and the added one that keeps most of it, in order. */
export function editedLines({ removed, added }: Hunk): [Line, Line][] {
  let next = 0;
  return added.flatMap((line): [Line, Line][] => {
    const found = removed.slice(next, next + LOOKAHEAD).findIndex((old) => isAlike(old.text.trim(), line.text.trim()));
    if (found < 0) return [];
    next += found + 1;
    return [[removed[next - 1], line]];
  });
}

function isAlike(old: string, text: string): boolean {
  const [from, to] = differingColumns(text, old);
  return text.length - (to - from) > Math.min(old.length, text.length) / 2;
}

/** The columns of `text` between what it shares with `other` at its start and at its end. */
export function differingColumns(text: string, other: string): [number, number] {
  const shorter = Math.min(text.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shorter && text[head] === other[head]) head++;
  while (head + tail < shorter && text.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, text.length - tail];
}

export function indentOf({ text }: Line): number {
  return text.search(/\S|$/);
}
