// How pieces stand to each other, across files. They are numbered through all the files that were read, in order.
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Definition } from "../../languages/types.ts";
import type { PieceText } from "./piece-text.ts";
import type { Piece, PieceLinks } from "./types.ts";

/** A name that more definitions have, like `__init__`, does not say which is meant. */
const MAX_NAMESAKES = 4;
const MIN_COPY_WORDS = 4;

interface Entry {
  readonly number: number;
  readonly file: number;
  /** A long one has several pieces. */
  readonly definition: Definition | undefined;
  readonly words: ReadonlySet<string>;
  /** Alike for a piece and its copy in another file. */
  readonly fingerprint: string | undefined;
}

export function linkPieces(
  sources: readonly SourceFile[],
  pieces: readonly Piece[][],
  texts: readonly PieceText[][],
): PieceLinks[] {
  let count = 0;
  const entries = sources.flatMap(({ definitions }, file) =>
    pieces[file].map(({ definition: position, tokens }, i): Entry => {
      const definition = definitions[position];
      const { words } = texts[file][i];
      const fingerprint = words.size < MIN_COPY_WORDS ? undefined : `${definition?.name} ${tokens} ${words.size}`;
      return { number: count++, file, definition, words, fingerprint };
    })
  );
  const copies = Map.groupBy(entries, ({ fingerprint }) => fingerprint);
  const anywhere = definersAmong(entries);
  const inFile = sources.map((_, i) => definersAmong(entries.filter(({ file }) => file === i)));

  return entries.map((entry) => {
    const own = inFile[entry.file];
    const uses: number[] = [];
    for (const word of entry.words) {
      if (word === entry.definition?.name) continue;
      for (const { number } of own.get(word) ?? anywhere.get(word) ?? []) uses.push(number);
    }
    const alike = entry.fingerprint ? copies.get(entry.fingerprint)! : [];
    return { uses, copies: alike.filter(({ file }) => file !== entry.file).map(({ number }) => number) };
  });
}

function definersAmong(entries: readonly Entry[]): Map<string | undefined, Entry[]> {
  const definers = Map.groupBy(entries, ({ definition }) => definition?.name);
  for (const [name, found] of definers) {
    if (new Set(found.map(({ definition }) => definition)).size > MAX_NAMESAKES) definers.delete(name);
  }
  return definers;
}
