import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Piece } from "../evidence/types.ts";

export interface Hints {
  /** Indexed files that are candidates whatever the task says. */
  readonly paths: readonly string[];
  /** What is added to a file's score before the likeliest are chosen for reading, as a log of odds. */
  ofFile(path: string): number;
  /** What is added to the score of each of its pieces, as a log of odds. */
  ofPieces(source: SourceFile, pieces: readonly Piece[], evidence: Evidence): readonly number[];
  reasonsFor(path: string): readonly string[];
}
