// What a tool is, and what it works on.
import type { RunContext } from "../core/run-context.ts";
import type { Draft } from "../edits/draft.ts";
import type { EditOutcome } from "../edits/types.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import type { Span } from "../retrieval/types.ts";

/** The files as the model has left them so far. */
export interface Site {
  readonly run: RunContext;
  readonly root: string;
  /** The most tokens of one answer. */
  readonly room: number;
  /** The repository's files, sorted, without those that are withheld. */
  readonly paths: readonly string[];
  /** The files that were edited, made or deleted since they were indexed. */
  readonly changed: ReadonlySet<string>;
  /** Set where the model is to cite lines, and not to copy them. */
  readonly numbersLines?: boolean;
  isWithheld(path: string): boolean;
  /** The index of the user's files. Its `sources` are theirs too, so read a changed file from `root`. */
  knowledge(): Promise<KnowledgeBase>;
  /** Hears of the lines that the model was given, of a file that has `lines` in all. */
  noteShown(path: string, span: Span, lines: number): void;
}

export interface EditableSite extends Site {
  /** Makes all the edits of `work` if they pass the guards, or else none. `work` may throw a `Refusal`. */
  edit(work: (draft: Draft) => Promise<void>): Promise<EditOutcome>;
  /** Whether the model has read all of this file, or made it. */
  isKnownWhole(path: string): boolean;
}

export interface Parameter {
  readonly type: "string" | "integer" | "boolean";
  readonly description?: string;
  readonly isOptional?: boolean;
  /** What other agents call it. */
  readonly aliases?: readonly string[];
}

export interface Answer {
  /** For the model. What exceeds the site's `room` is cut. */
  readonly text: string;
  /** A few words, for the user, and for the model once the text has left the window. */
  readonly summary: string;
  readonly failed?: boolean;
  /** The single lines that it gives. */
  readonly quoted?: readonly { readonly path: string; readonly line: number }[];
  /** What a command showed, which a rebuilt window keeps until it is outdated. */
  readonly finding?: { readonly source: "tests" | "command"; readonly failure?: string };
}

export interface Tool<Where = Site, Arguments = Record<string, unknown>> {
  readonly name: string;
  readonly description: string;
  readonly aliases?: readonly string[];
  /** The first is what the call is about. */
  readonly parameters: Readonly<Record<string, Parameter>>;
  /** In the place of `parameters`, for a tool that checks its arguments itself. */
  readonly schema?: Readonly<Record<string, unknown>>;
  /** The arguments have been checked against `parameters`. A `Refusal` that it throws is a failed answer. */
  run(given: Arguments, site: Where): Promise<Answer>;
}

/** A tool that a screen brings along, such as one of an editor's MCP servers. */
export interface OutsideTool extends Required<Pick<Tool, "name" | "description" | "schema">> {
  run(given: Record<string, unknown>, signal: AbortSignal): Promise<Answer>;
}
