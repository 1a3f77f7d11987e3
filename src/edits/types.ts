import type { TextGate } from "../core/text-gate.ts";
import type { RefinementRequest } from "../retrieval/types.ts";
import type { FileChange } from "../workspace/file-change.ts";

/** What a reply may change. */
export interface EditScope {
  /** The folder to read, normally the pristine workspace. */
  readonly root: string;
  /** The repository's files. */
  readonly paths: readonly string[];
  /** The files that the model was shown. */
  readonly shownPaths: readonly string[];
  readonly submodules: readonly string[];
  /** Files that git tracks and `root` lacks, which cannot be created. */
  readonly absentPaths?: readonly string[];
  /** The run's, which knows what each `[redacted]` in a prompt stood for. */
  readonly gate?: TextGate;
  readonly allowTestEdits: boolean;
  /** The user's words. Where they ask for a change of typography, a rewritten definition is taken as spelt. */
  readonly task?: string;
  /** The scripts that it runs count as tests. */
  readonly testCommand?: string;
  /** The folder where it runs, relative to `root`. */
  readonly testDir?: string;
  /** What the earlier steps of a plan have already written to `root`. */
  readonly earlierChanges?: readonly FileChange[];
}

/** A model's reply for one picked definition. */
export interface DefinitionRewrite {
  readonly path: string;
  readonly qualifiedName: string;
  /** The definition's `startLine`, which tells overloads apart. */
  readonly startLine: number;
  /** The answer, including whatever was prefilled. */
  readonly code: string;
  /** The code in its prompt. Where given, no other definition is replaced unless it stood there whole. */
  readonly shown?: string;
}

export interface EditChanges {
  readonly kind: "changes";
  /** Sorted by path, one for each, and never empty. */
  readonly changes: readonly FileChange[];
  /** What was not taken literally, such as an inexact match or a resolved path. */
  readonly notes: readonly string[];
  /** Test files that the reply creates or adds to, and source files that gain inline tests. */
  readonly newTests: readonly string[];
  /** Files whose tests or test configuration it changes. Without `allowTestEdits`, only to follow a rename. */
  readonly editedTests: readonly string[];
}

export type EditOutcome =
  | EditChanges
  /** The edits are well formed and leave every file as it is. */
  | { readonly kind: "no_change" }
  /** The request may name nothing at all. */
  | { readonly kind: "insufficient_context"; readonly request: RefinementRequest }
  /** The reply is not in the format. */
  | { readonly kind: "malformed"; readonly feedback: string }
  /** The reply is in the format, and an edit does not fit or is not allowed. */
  | { readonly kind: "rejected"; readonly feedback: string; readonly editsTests?: true };
