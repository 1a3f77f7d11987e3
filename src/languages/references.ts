// Finds the names that code uses by scanning its text, at a fraction of the cost of asking the tree for each one.

import type { Linkage } from "./types.ts";

export interface Usage {
  readonly references: ReadonlyMap<string, readonly number[]>;
  /** For each owner that was asked for, the sorted names that follow it after a dot. Absent if there are none. */
  readonly members: Linkage["members"];
}

const NEWLINE = 10;
const DOT = 46;
const LETTER = 1;
const DIGIT = 2;
const ASCII: Uint8Array = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[A-Za-z_]/.test(character) ? LETTER : /\d/.test(character) ? DIGIT : 0;
});

function classOf(code: number): number {
  return code < 128 ? ASCII[code] : /\p{ID_Continue}/u.test(String.fromCharCode(code)) ? LETTER : 0;
}

export function scanReferences(
  text: string,
  masked: Uint8Array,
  keywords: ReadonlySet<string>,
  owners: readonly string[],
): Usage {
  const references = new Map<string, number[]>();
  const members = new Map(owners.map((owner) => [owner, new Set<string>()]));
  let line = 1;
  let previous = "";
  let previousEnd = -2;
  for (let index = 0; index < text.length;) {
    const code = text.charCodeAt(index);
    if (code === NEWLINE) line++;
    const kind = masked[index] === 0 ? classOf(code) : 0;
    const start = index++;
    if (kind === 0) continue;
    while (index < text.length && classOf(text.charCodeAt(index)) !== 0 && masked[index] === 0) index++;
    // Neither a number nor a string's prefix, as in `rb"…"`, is a name.
    if (kind === DIGIT || (index - start <= 2 && (text[index] === '"' || text[index] === "'"))) continue;
    const name = text.slice(start, index);
    const isMember = start > 0 && text.charCodeAt(start - 1) === DOT;
    if (isMember && previousEnd === start - 1) members.get(previous)?.add(name);
    previous = isMember ? "" : name;
    previousEnd = index;
    // After a dot a keyword is an ordinary name, as in `map.delete`.
    if (!isMember && keywords.has(name)) continue;
    const lines = references.get(name);
    if (lines === undefined) references.set(name, [line]);
    else if (lines[lines.length - 1] !== line) lines.push(line);
  }
  const used = [...members].filter(([, names]) => names.size > 0).map(([owner, names]) => [owner, [...names].sort()]);
  return { references, members: used.length > 0 ? Object.fromEntries(used) : undefined };
}
