// How pieces stand to each other, across files. They are numbered through all the files that were read, in order.
import { memoize } from "../../core/maps.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { PieceText } from "./piece-text.ts";
import type { MeasuredPiece } from "./types.ts";

/** A name that more definitions have, like `__init__`, does not say which is meant. */
const MAX_NAMESAKES = 4;
const MIN_COPY_WORDS = 4;

export function linkPieces(texts: readonly PieceText[]): Pick<MeasuredPiece, "uses" | "copies">[] {
  const definitions = texts.map(({ source, piece }) => source.definitions[piece.definition]);
  const definersAmong = (pieces: Iterable<number>): Map<string | undefined, number[]> => {
    const definers = Map.groupBy(pieces, (i) => definitions[i]?.name);
    for (const [name, found] of definers) {
      // A long definition has several pieces.
      if (found.length > MAX_NAMESAKES && new Set(found.map((i) => definitions[i])).size > MAX_NAMESAKES) {
        definers.delete(name);
      }
    }
    return definers;
  };
  const anywhere = definersAmong(texts.keys());
  const byFile = Map.groupBy(texts.keys(), (i) => texts[i].source);
  const inFile = memoize((source: SourceFile) => definersAmong(byFile.get(source)!));
  // Alike for a piece and its copy in another file.
  const fingerprintOf = (i: number): string =>
    `${definitions[i]?.name} ${texts[i].piece.tokens} ${texts[i].words.size}`;
  const byFingerprint = Map.groupBy(texts.keys(), fingerprintOf);

  return texts.map(({ source, words }, i) => {
    const own = inFile(source);
    const uses: number[] = [];
    words.forEach((word) => {
      const definers = own.get(word) ?? anywhere.get(word);
      if (definers && word !== definitions[i]?.name) uses.push(...definers);
    });
    const alike = words.size < MIN_COPY_WORDS ? [] : byFingerprint.get(fingerprintOf(i))!;
    return { uses, copies: alike.filter((other) => texts[other].source !== source) };
  });
}
