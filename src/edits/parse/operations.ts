// What a reply asks for, before any of it is compared with the files.
import type { Replacement } from "../match/replacement.ts";

export interface Block {
  readonly kind: "block";
  /** The lines that may name the file, nearest first. */
  readonly headings: readonly string[];
  /** All between the outer markers. Which `=======` divides it depends on the file. */
  readonly body: readonly string[];
}

export interface Hunk extends Replacement {
  readonly kind: "hunk";
  readonly path: string;
  /** Set where the diff says that the file gains or loses its last line ending. */
  readonly finalNewline?: boolean;
}

interface Creation {
  readonly kind: "create";
  readonly path: string;
  readonly lines: readonly string[];
  readonly finalNewline: boolean;
  readonly isExecutable: boolean;
}

export type Operation =
  | Block
  | Hunk
  | Creation
  /** `lines` is what a diff says that the file holds. */
  | { readonly kind: "delete"; readonly path: string; readonly lines?: readonly string[] }
  | { readonly kind: "rename"; readonly path: string; readonly to: string };

export interface Parsed {
  readonly operations: readonly Operation[];
  /** The index of the first line that was not consumed. */
  readonly next: number;
}
