import { isTestPath } from "../../core/path-kinds.ts";
import { compareText } from "../../core/text.ts";
import { countTokens } from "../../core/tokens.ts";
import type { DefinitionKind } from "../../languages/types.ts";
import type { ContextFile, ShownDefinition } from "../../retrieval/types.ts";
import { type Attempt, type Brief, partialSuccess } from "../attempt.ts";
import { mentions } from "../edits/source.ts";
import type { DefinitionRewrite } from "../edits/types.ts";
import { framesIn } from "../frames.ts";
import { dedent, sourceLines } from "../source-lines.ts";

/** A shown definition that the model could write anew. */
export interface Candidate {
  readonly path: string;
  readonly definition: ShownDefinition;
  /** Its source, without the indentation of its owner. */
  readonly code: string;
  /** Proportional to the chance that writing it anew does the task. */
  readonly weight: number;
}

const NOT_CODE: readonly DefinitionKind[] = ["section", "window"];
const CALLABLE: readonly DefinitionKind[] = ["function", "method"];

/** A definition must come back within the reserved tokens, with room to grow. */
const REPLY_SHARE = 0.7;
/** Keeps a definition that retrieval ruled out within reach of the other evidence. */
const LEAST_SCORE = 0.002;
const IN_TRACEBACK = 3;
const CALLED_IN_FAILURE = 2;
const REQUESTED = 10;
const AFTER_A_FAILED_TRY = 0.25;
const IN_A_TEST = 0.1;

/** The likeliest first: by retrieval's scores, the last failure, and what has been tried. */
export async function findCandidates(brief: Brief): Promise<Candidate[]> {
  const { context, scope, history, baseline } = brief;
  const editable = context.files.filter(({ path }) => scope.allowTestEdits || !isTestPath(path));
  const found = (await Promise.all(editable.map((file) => candidatesIn(file, brief)))).flat();
  // The lines of a file that an attempt edited have moved, so its frames come from the first run alone.
  const tested = history.findLast((attempt) => attempt.tested)?.tested;
  const failure = (partialSuccess(history)?.tested?.verdict ?? baseline).failure;
  const frames = [
    ...framesIn(baseline.failure, scope.root, scope.paths),
    ...framesIn(tested?.verdict.failure ?? "", scope.root, scope.paths)
      .filter(({ path }) => !tested?.edit.changes.some((change) => change.path === path)),
  ];
  return found.map((candidate) => {
    const { path, definition: { name, startLine, endLine } } = candidate;
    const traced = frames.some((frame) => frame.path === path && startLine <= frame.line && frame.line <= endLine);
    const blame = traced ? IN_TRACEBACK : mentions(failure, name, "\\(") ? CALLED_IN_FAILURE : 1;
    const evidence = blame * (isRequested(candidate, brief) ? REQUESTED : 1) * (isTestPath(path) ? IN_A_TEST : 1);
    const doubt = AFTER_A_FAILED_TRY ** triesOf(candidate, history).length;
    return { ...candidate, weight: candidate.weight * evidence * doubt };
  }).sort((a, b) => b.weight - a.weight || compareText(a.path, b.path));
}

async function candidatesIn({ path, definitions }: ContextFile, brief: Brief): Promise<Candidate[]> {
  const lines = await sourceLines(brief.scope.root, path);
  const limit = brief.conversation.budget.reservedTokens * REPLY_SHARE;
  const codeOf = ({ startLine, endLine }: ShownDefinition): string => dedent(lines.slice(startLine - 1, endLine));
  const fitting = definitions.filter((definition) =>
    !NOT_CODE.includes(definition.kind) && definition.endLine <= lines.length &&
    countTokens(codeOf(definition)) <= limit
  );
  // The unit is the outermost function; a class is written through its members, where it has any.
  const units = fitting
    .filter((inner) => !fitting.some((outer) => CALLABLE.includes(outer.kind) && holds(outer, inner)))
    .filter((outer) => CALLABLE.includes(outer.kind) || !fitting.some((inner) => holds(outer, inner)));
  return units.map((definition) => {
    const scores = definitions.filter((other) => other === definition || holds(definition, other));
    const weight = Math.max(LEAST_SCORE, ...scores.map(({ score }) => score));
    return { path, definition, code: codeOf(definition), weight };
  });
}

function holds(outer: ShownDefinition, inner: ShownDefinition): boolean {
  return outer.startLine <= inner.startLine && inner.endLine <= outer.endLine &&
    outer.endLine - outer.startLine > inner.endLine - inner.startLine;
}

export function isRequested({ path, definition: { name, qualifiedName } }: Candidate, { requested }: Brief): boolean {
  return [path, name, qualifiedName].some((item) => requested.has(item));
}

/** The attempts that wrote this candidate anew. */
export function triesOf(candidate: Candidate, history: readonly Attempt[]): Attempt[] {
  return history.filter(({ written }) => written?.some((rewrite) => isOf(candidate, rewrite)));
}

export function isOf({ path, definition }: Candidate, rewrite: DefinitionRewrite): boolean {
  return rewrite.path === path && rewrite.startLine === definition.startLine;
}
