import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Span } from "../types.ts";

/** Named measurements. An absent one is 0. */
export type Signals = Record<string, number>;

export interface Relation {
  /** A position among the candidates. */
  readonly other: number;
  /** The signal that the other file's probability feeds, and how much of it. */
  readonly signal: string;
  readonly strength: number;
}

/** A file as the index alone tells of it. */
export interface Candidate {
  readonly path: string;
  readonly signals: Signals;
  /** Plain words for the signals that have particulars to tell, such as which name matched. */
  readonly details: Readonly<Record<string, string>>;
  readonly relations: readonly Relation[];
}

/** The unit that is scored and shown: a definition, part of a long one, or the lines between two. */
export interface Piece {
  readonly span: Span;
  /** The position in the file's definitions of the innermost one around it, or -1. */
  readonly definition: number;
  readonly tokens: number;
}

/** Other pieces are numbered through all the files that were read, in order. */
export interface MeasuredPiece extends Piece {
  readonly signals: Signals;
  /** The pieces that define a name which this one uses. */
  readonly uses: readonly number[];
  /** The same code in other files. */
  readonly copies: readonly number[];
}

/** What reading a candidate adds to what the index told. */
export interface Reading {
  /** A position among the candidates. */
  readonly candidate: number;
  readonly signals: Signals;
  /** They cover the file, in order. */
  readonly pieces: readonly MeasuredPiece[];
}

export interface ReadFile extends Reading {
  readonly source: SourceFile;
}
