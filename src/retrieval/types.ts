import type { RetrievalDecision, Tier } from "../core/events.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { Definition } from "../languages/types.ts";
import type { Model } from "../models/types.ts";

/** Lines, 1-based and inclusive. */
export type Span = readonly [number, number];

/** A line; or a function's name, where the code that ran was compiled and its lines are not the file's. */
export type CodePlace = number | string;

/** A file that failing tests loaded. */
export interface ExecutedFile {
  readonly path: string;
  /** What ran during the tests, and not on import. */
  readonly places: readonly CodePlace[];
  /** Those of them that passing tests nearby do not run. Absent where none could be traced. */
  readonly distinct?: readonly CodePlace[];
}

/** What the user has been changing. */
export interface RecentWork {
  /** The source files that differ from the last commit, with their changed lines. Empty where they are too many. */
  readonly uncommitted: ReadonlyMap<string, readonly Span[]>;
  /** Any other indexed file is new. Git takes ten times as long to list those. */
  readonly tracked?: ReadonlySet<string>;
  /** The hashes of the user's own latest commits. */
  readonly commits: readonly string[];
}

export interface RetrievalRequest {
  readonly task: string;
  readonly budget: BudgetConfig;
  /** The tokens that the sources may take; the whole prompt budget if absent. */
  readonly sourceTokens?: number;
  /** Stage names in order; `scope,precision` if absent. */
  readonly stages?: readonly string[];
  /** Paths and names that the user knows to matter. */
  readonly files?: readonly string[];
  readonly symbols?: readonly string[];
  /** Paths that the user wants left out, whatever else asks for them. */
  readonly exclude?: readonly string[];
  /** More evidence than the task gives, such as the output of failing tests. */
  readonly evidence?: string;
  readonly executed?: readonly ExecutedFile[];
  readonly recentWork?: RecentWork;
  /** More words to search by, such as a model's for a task that shares none with the code. */
  readonly searchWords?: string;
  /** What the judge picked for this same task before, so that it is not asked again. */
  readonly judged?: readonly string[];
  /** Set for a question about the project as a whole, which needs a map and no search. */
  readonly isAboutTheWhole?: boolean;
  /** Whether to stop once what is left is unlikely to matter, though there is room. */
  readonly stopsEarly?: boolean;
  /** For stages that need one. With it, weak evidence brings a call for search words, and doubt may bring the judge. */
  readonly model?: Model;
}

export interface RankedFile {
  readonly path: string;
  /** The estimated probability that this is a file to change. */
  readonly score: number;
  readonly reasons: readonly string[];
}

export interface ShownDefinition extends Definition {
  /** The estimated probability that the change falls in this definition. */
  readonly score: number;
}

export interface ContextFile {
  readonly path: string;
  readonly tier: Tier;
  readonly tokens: number;
  /** The lines shown verbatim. */
  readonly spans: readonly Span[];
  /** Whether they are all of its lines. */
  readonly isWhole: boolean;
  /** The definitions that are shown whole, in source order. */
  readonly definitions: readonly ShownDefinition[];
  /** The line under its heading that holds a model's summary of it. */
  readonly note?: string;
  /** This file's part of `context`. */
  readonly text: string;
}

export interface RetrievalResult {
  /** Empty when nothing in the repository matches the task. */
  readonly ranking: readonly RankedFile[];
  /** The estimated probability that the first file of the ranking is one to change. */
  readonly confidence: number;
  /** Whether so little ties the task to the code that the ranking is a guess. */
  readonly isWeak: boolean;
  /** The task is about every use of a name, as a rename is, and the files show those lines. */
  readonly isSweep?: boolean;
  readonly files: readonly ContextFile[];
  /** What `context` says above its files: that the evidence is weak, and a map. "" where the files can be relied on. */
  readonly preface: string;
  readonly hasMap: boolean;
  readonly context: string;
  /** The tokens of `context`. */
  readonly used: number;
  readonly decisions: readonly RetrievalDecision[];
  /** One sentence for each out-of-date model summary that `context` holds. */
  readonly stalenessNotes: readonly string[];
  /** What a model has said, for a later request. Each is empty where it was asked in vain. */
  readonly searchWords?: string;
  readonly judged?: readonly string[];
}

/** What solve writes to the session when it needs more than it was shown. */
export interface RefinementRequest {
  readonly reason: string;
  readonly missing_files: readonly string[];
  readonly missing_symbols: readonly string[];
  readonly missing_tests: readonly string[];
}
