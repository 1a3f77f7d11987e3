import { isTestPath } from "../../../core/path-kinds.ts";
import { compareText } from "../../../core/text.ts";
import { countTokens } from "../../../core/tokens.ts";
import { familyOf } from "../../../edits/text/masking.ts";
import { mentions } from "../../../edits/text/source.ts";
import { codeLanguageOf } from "../../../languages/notebook.ts";
import { type DefinitionKind, isFunction } from "../../../languages/types.ts";
import type { ContextFile, ShownDefinition } from "../../../retrieval/types.ts";
import { framesIn } from "../../../validation/frames.ts";
import { isGood } from "../past-attempts.ts";
import { dedent, sourceLines } from "../source-lines.ts";
import type { Attempt } from "../strategy.ts";
import { partialSuccess, triesOf } from "./earlier-rewrites.ts";
import { abridge, type SourceDefinition } from "./opening.ts";
import { uses } from "./uses.ts";

/** A shown definition that the model could write anew. */
export interface Candidate extends SourceDefinition {
  /** Proportional to the chance that it is the one to change. */
  readonly prior: number;
  /** The same, less the attempts that have written it in vain. */
  readonly weight: number;
  /** Those of its lines that a failure points at. */
  readonly tracedLines: readonly number[];
}

const NOT_CODE: readonly DefinitionKind[] = ["section", "window"];

/** A definition must come back within the reserved tokens, with room to grow. */
const REPLY_SHARE = 0.7;
/** Keeps a definition that retrieval ruled out within reach of the other evidence. */
const LEAST_SCORE = 0.002;
const IN_TRACEBACK = 3;
const CALLED_IN_FAILURE = 2;
const REQUESTED = 10;
const PINNED = 10;
const AFTER_A_FAILED_TRY = 0.25;
const IN_A_TEST = 0.1;
const NO_FUNCTION = 0.3;
const IN_ANOTHER_LANGUAGE = 0.1;
/** The share of its blame that a function passes on to those it calls. A mere wrapper passes on all. */
const TO_CALLEES = 0.4;
const WRAPPER_LINES = 2;
const IN_A_WRAPPER = 0.3;
const CALL_HOPS = 3;
const MAX_CALLERS = 10;

/** The likeliest first: by retrieval's scores, the last failure, and what has been tried. */
export async function findCandidates(attempt: Attempt): Promise<Candidate[]> {
  const { context, scope, history, baseline } = attempt;
  const editable = context.files.filter(({ path }) => scope.allowTestEdits || !isTestPath(path));
  const found = (await Promise.all(editable.map((file) => candidatesIn(file, attempt)))).flat();
  // The lines of a file that an attempt edited have moved, so its frames come from the first run alone.
  const tested = history.findLast((past) => past.tested && !isGood(past))?.tested;
  const failure = (partialSuccess(history)?.tested?.verdict ?? baseline).failure;
  const frames = [
    ...framesIn(baseline.failure, scope.root, scope.paths),
    ...framesIn(tested?.verdict.failure ?? "", scope.root, scope.paths)
      .filter(({ path }) => !tested?.edit.changes.some((change) => change.path === path)),
  ];
  const testedFamilies = new Set(frames.map(({ path }) => familyOf(codeLanguageOf(path))));
  const blamed = found.map((candidate) => {
    const { path, definition } = candidate;
    const tracedLines = frames.filter((frame) => frame.path === path).map(({ line }) => line)
      .filter((line) => definition.startLine <= line && line <= definition.endLine);
    const factors = [
      tracedLines.length > 0 ? IN_TRACEBACK : mentions(failure, definition.name, "\\(") ? CALLED_IN_FAILURE : 1,
      isRequested(candidate, attempt) ? REQUESTED : 1,
      isPinned(candidate, attempt) ? PINNED : 1,
      isTestPath(path) ? IN_A_TEST : 1,
      failure && !isFunction(definition) ? NO_FUNCTION : 1,
      testedFamilies.size > 0 && !testedFamilies.has(familyOf(codeLanguageOf(path))) ? IN_ANOTHER_LANGUAGE : 1,
    ];
    return { ...candidate, tracedLines, prior: factors.reduce((product, factor) => product * factor, candidate.prior) };
  });
  return (failure ? blameCallees(blamed) : blamed)
    .map((candidate) => (
      { ...candidate, weight: candidate.prior * AFTER_A_FAILED_TRY ** triesOf(candidate, history).length }
    ))
    .sort((a, b) => b.weight - a.weight || compareText(a.path, b.path));
}

/** A report and a test name the function that was called, and the bug is as often in one that it calls. */
function blameCallees(candidates: readonly Candidate[]): Candidate[] {
  const priors = new Map(candidates.map((candidate) => [candidate, candidate.prior]));
  let passing = new Map([...priors].sort(([, a], [, b]) => b - a).slice(0, MAX_CALLERS));
  for (let hop = 0; hop < CALL_HOPS; hop++) {
    const next = new Map<Candidate, number>();
    for (const [caller, blame] of passing) {
      const callees = candidates.filter((other) => calls(caller, other));
      const share = isWrapper(caller, candidates) ? 1 : TO_CALLEES;
      for (const callee of callees) next.set(callee, (next.get(callee) ?? 0) + blame * share / callees.length);
    }
    for (const [callee, blame] of passing = next) priors.set(callee, priors.get(callee)! + blame);
  }
  return candidates.map((candidate) => (
    { ...candidate, prior: priors.get(candidate)! * (isWrapper(candidate, candidates) ? IN_A_WRAPPER : 1) }
  ));
}

function isWrapper(candidate: Candidate, all: readonly Candidate[]): boolean {
  const statements = abridge(candidate).body.split("\n").filter((line) => /\w/.test(line));
  return statements.length <= WRAPPER_LINES && candidate.tracedLines.length === 0 &&
    all.some((other) => calls(candidate, other));
}

function calls(caller: Candidate, callee: Candidate): boolean {
  const { definition } = callee;
  return isFunction(definition) && definition.name !== caller.definition.name && uses(caller, callee);
}

async function candidatesIn({ path, definitions }: ContextFile, attempt: Attempt): Promise<Candidate[]> {
  const lines = await sourceLines(attempt.scope.root, path);
  const limit = attempt.model.budget.reservedTokens * REPLY_SHARE;
  const codeOf = ({ startLine, endLine }: ShownDefinition): string => dedent(lines.slice(startLine - 1, endLine));
  const fitting = definitions.filter((definition) =>
    !NOT_CODE.includes(definition.kind) && definition.endLine <= lines.length &&
    countTokens(codeOf(definition)) <= limit
  );
  // The unit is the outermost function; a class is written through its members, where it has any.
  const units = fitting
    .filter((inner) => !fitting.some((outer) => isFunction(outer) && holds(outer, inner)))
    .filter((outer) => isFunction(outer) || !fitting.some((inner) => holds(outer, inner)));
  return units.map((definition) => {
    const scores = definitions.filter((other) => other === definition || holds(definition, other));
    const prior = Math.max(LEAST_SCORE, ...scores.map(({ score }) => score));
    return { path, definition, code: codeOf(definition), prior, weight: prior, tracedLines: [] };
  });
}

function holds(outer: ShownDefinition, inner: ShownDefinition): boolean {
  return outer.startLine <= inner.startLine && inner.endLine <= outer.endLine &&
    outer.endLine - outer.startLine > inner.endLine - inner.startLine;
}

function isPinned({ path, definition: { name, qualifiedName } }: Candidate, { inquiry }: Attempt): boolean {
  const { files = [], symbols = [] } = inquiry.request;
  return files.includes(path) || symbols.includes(name) || symbols.includes(qualifiedName);
}

export function isRequested({ path, definition: { name, qualifiedName } }: Candidate, { requested }: Attempt): boolean {
  return [path, name, qualifiedName].some((item) => requested.has(item));
}
