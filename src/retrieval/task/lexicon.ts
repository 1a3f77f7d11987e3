import type { IndexedFile, KnowledgeBase } from "../../knowledge/knowledge-base.ts";

/** What the words of a task are checked against. Files are named by their position. */
export interface Lexicon {
  readonly knowledge: KnowledgeBase;
  readonly files: readonly IndexedFile[];
  readonly paths: readonly string[];
  /** The source files by what they are named after. */
  readonly sourcesNamed: ReadonlyMap<string, readonly number[]>;
  isSource(file: number): boolean;
}
