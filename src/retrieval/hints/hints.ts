// Evidence from outside the task's words: what a failing test executes, and what the user is working on.
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Piece } from "../evidence/types.ts";
import type { StageContext } from "../stage.ts";

export interface Hints {
  /** Indexed files that are candidates whatever the task says. */
  readonly paths: readonly string[];
  /** What is added to a file's score before the likeliest are chosen for reading, as a log of odds. */
  ofFile(path: string): number;
  /** What is added to the score of each of its pieces, as a log of odds. */
  ofPieces(source: SourceFile, pieces: readonly Piece[], evidence: Evidence): readonly number[];
  reasonsFor(path: string): readonly string[];
}

export function gatherHints(_context: StageContext): Promise<Hints> {
  return Promise.resolve({
    paths: [],
    ofFile: () => 0,
    ofPieces: (_, pieces) => pieces.map(() => 0),
    reasonsFor: () => [],
  });
}
