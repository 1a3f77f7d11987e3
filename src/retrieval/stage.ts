// The stage protocol. A stage takes the state so far and returns the next; the runner knows nothing else of it.
import type { RunContext } from "../core/run-context.ts";
import type { SourceFile } from "../knowledge/source-file.ts";
import type { NamedTest } from "./evidence/named-tests.ts";
import type { Repository } from "./evidence/repository.ts";
import type { Piece } from "./evidence/types.ts";
import type { Choice } from "./packing/selection.ts";
import type { Pin } from "./pins.ts";
import type { Weights } from "./scoring.ts";
import type { RankedFile, RetrievalRequest, Span } from "./types.ts";

export interface LikelyPiece extends Piece {
  /** That the change falls here, if it falls in this file. */
  readonly probability: number;
}

export interface ScopedFile extends RankedFile {
  readonly source: SourceFile;
  readonly pieces: readonly LikelyPiece[];
  /** Why it is shown whatever its score, if it is. */
  readonly assured?: string;
  /** Whether a short task names it. */
  readonly isOrdered?: boolean;
}

/** Lines that a task plainly needs, whatever the fitted models make of them. */
export interface AskedFor {
  readonly source: SourceFile;
  /** The most important first. */
  readonly spans: readonly Span[];
  readonly reason: string;
  /** What the lines are for, which decides their room. */
  readonly need: "toChange" | "toFollow" | "toSee";
  /** With these lines, all that must change is known. */
  readonly settles?: boolean;
}

export interface RetrievalState {
  /** Best first. */
  readonly ranking: readonly ScopedFile[];
  readonly namedTests: readonly NamedTest[];
  readonly askedFor?: readonly AskedFor[];
  /** As in a result. Undefined until a stage has ranked. */
  readonly confidence?: number;
  readonly isWeak?: boolean;
  /** Whether the task names, or shares enough words with, anything in the repository. */
  readonly isTied?: boolean;
  /** The candidates that were not read, best first. They follow `ranking`. */
  readonly runnersUp?: readonly string[];
  /** Reads some of `runnersUp`, and ranks them with the rest. */
  readonly rankWith?: (paths: readonly string[]) => Promise<readonly ScopedFile[]>;
  /** As in a result. */
  readonly searchWords?: string;
  readonly judged?: readonly string[];
  /** What to show, most important first. Undefined until a stage has chosen. */
  readonly choices?: readonly Choice[];
}

export interface StageContext {
  readonly run: RunContext;
  readonly request: RetrievalRequest;
  readonly repository: Repository;
  readonly pins: readonly Pin[];
  readonly weights: Weights;
  /** What the rendered sources may take. */
  readonly tokens: number;
}

export interface Stage {
  readonly name: string;
  readonly needsModel: boolean;
  /** Where this says no, the stage is passed over, and no event tells of it. */
  isNeeded?(state: RetrievalState, context: StageContext): boolean | Promise<boolean>;
  run(state: RetrievalState, context: StageContext): Promise<RetrievalState>;
}

/** Whether the task is about the uses of a name, and those were found. */
export function isSweep({ askedFor = [] }: RetrievalState): boolean {
  return askedFor.some(({ settles }) => settles);
}

/** Whether the evidence is weak. A pin or a sweep settles where to look, and a question about the whole needs none. */
export function isGuess(state: RetrievalState, { request, pins }: StageContext): boolean {
  if (pins.length > 0 || request.isAboutTheWhole || isSweep(state)) return false;
  return state.isWeak === true || state.ranking.length === 0;
}

/** The positions of the definitions that a file's pieces lie in, likeliest first. */
export function likeliestDefinitions({ pieces }: ScopedFile): number[] {
  const positions = pieces.toSorted((a, b) => b.probability - a.probability).map(({ definition }) => definition);
  return [...new Set(positions)].filter((position) => position >= 0);
}
