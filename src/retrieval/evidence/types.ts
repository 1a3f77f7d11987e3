import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Span } from "../types.ts";

/** Named measurements. An absent one is 0. */
export type Signals = Record<string, number>;

/** The unit that is scored and shown: a definition, part of a long one, or the lines between two. */
export interface Piece {
  readonly span: Span;
  /** The position in the file's definitions of the innermost one around it, or -1. */
  readonly definition: number;
  readonly tokens: number;
}

export interface MeasuredPiece extends Piece {
  readonly signals: Signals;
  /** The pieces of the same file that define a name which this one uses. */
  readonly uses: readonly number[];
}

export interface Relation {
  /** A position among the candidates. */
  readonly other: number;
  /** The signal that the other file's probability feeds, and how much of it. */
  readonly signal: string;
  readonly strength: number;
}

export interface Candidate {
  readonly source: SourceFile;
  readonly signals: Signals;
  /** Plain words for the signals that have particulars to tell, such as which name matched. */
  readonly details: Readonly<Record<string, string>>;
  /** They cover the file, in order. */
  readonly pieces: readonly MeasuredPiece[];
  readonly relations: readonly Relation[];
}
