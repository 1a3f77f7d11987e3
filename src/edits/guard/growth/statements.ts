// A statement put inside a test or helper that was there.
import { calleeOf, headOf, isCall, isFunction, nameOf, testTitle, unwrap } from "../declarations.ts";
import type { Tree } from "../tree.ts";
import type { Addition } from "./alignment.ts";
import { type Concern, doubt, quoted, weakens } from "./concern.ts";
import { boundBy, importsOf, isIdentifier, isMember, reads, targetsOf } from "./names.ts";

export const EXITS =
  /^((sys|os|process|Deno|System|Environment|pytest|syscall|Kernel|Process|(std::)?process|std)(\.|::))?(_?[eE]xit!?|quit|die|quick_exit)$|\.halt$|^runtime\.Goexit$/;
/** Calls that skip a test, pass it, or make it expect to fail. */
export const SKIPS =
  /(^|\W)(skip(Test|_test|_unless\w*)?|Skip(f|Now|Test)?|SKIP|importorskip|xfail|pending|omit|todo|fixme|assume[A-Z]\w*|markTest(Skipped|Incomplete)|GTEST_SKIP|TEST_(IGNORE|PASS)\w*|expectException\w*|expectNotToPerformAssertions|recover|applymarker|add_marker)$|^(Assert\.(Pass|Ignore|Inconclusive)|(Assume|Skip|Assumptions)\.\w+|test\.fail|thrown\.expect)$/;
export const PATCHES =
  /(^|\W)(setattr|delattr|patch(\.object|\.dict|\.multiple)?|spyOn|stub\w*|mock|doMock|mockModule|mock\.(method|module)|mock(Return|Resolved|Implementation)\w*|defineProperty|define_(singleton_)?method|(class|instance)_eval|allow(_any_instance_of)?|exec|eval)$|^(Object\.assign|expect\.extend|globals\(\)\.\w+)$/;
const ASSERTS = /assert|expect|require|check|verify|should|refute|\bt\.(Error|Fatal|Run|Log)/i;
const FAILS = /[( ]([1-9]\d?|EXIT_FAILURE)[);]?$/;
const CATCHES = /raises|throws?|rejects|raise_error|panics|warns|suppress/i;

/** The calls under a node, as written. Ruby calls a method by its bare name too. */
export function callsIn(node: Tree, closed?: (node: Tree) => boolean): string[] {
  return node.all(closed).flatMap((part) => {
    if (isCall(part)) return EXITS.test(calleeOf(part)) && FAILS.test(part.text) ? [] : [calleeOf(part)];
    if (part.type === "exit_statement") return ["exit"];
    if (/^(raise|throw)_/.test(part.type)) {
      return /SystemExit/.test(part.text) ? ["exit"] : /Skip|Abort|Assum/.test(part.text) ? ["skip"] : [];
    }
    const isBare = part.type === "identifier" &&
      /^(body_statement|block_body|then|\w+_modifier|program)$/.test(part.parent!.type);
    return isBare ? [part.text] : [];
  });
}

export function judgeStatement({ node, into }: Addition, added: ReadonlySet<Tree>): Concern | undefined {
  const around = node.ancestors();
  const owner = around.findLast((part) => testTitle(part) !== undefined) ?? around.find(isFunction) ?? around.at(-1)!;
  const isTest = testTitle(owner) !== undefined;
  const later = laterCode(node, owner, added);
  // All the tests that use a helper come after its last line.
  const isFollowed = later.length > 0 || (!isTest && isFunction(owner));
  const calls = callsIn(
    node,
    (part) => part.type === "func_literal" && part.parent?.parent?.type !== "defer_statement",
  );
  if (
    calls.some((call) => EXITS.test(call) || SKIPS.test(call)) || leaves(node, isFollowed) ||
    (isFollowed && calls.includes("done"))
  ) {
    return weakens(`can end or skip a test early with ${quoted(node)}`);
  }
  const helpers = [...added].map(unwrap).filter((helper) =>
    isFunction(helper) && calls.includes(nameOf(helper) ?? "") || calls.includes(`self.${nameOf(helper)}`)
  );
  if (
    helpers.some((helper) =>
      callsIn(helper).some((call) => EXITS.test(call) || SKIPS.test(call) || (isFollowed && PATCHES.test(call)))
    )
  ) {
    return weakens(`calls a new helper that can skip or patch a test: ${quoted(node)}`);
  }
  if (around.some((part) => part.start >= owner.start && catches(part, node))) {
    return weakens(`puts ${quoted(node)} where a test expects an error`);
  }
  const shadowed = shadowedName(node, into, later);
  if (shadowed) return weakens(`gives \`${shadowed}\` another value before a test reads it`);
  if (!isFollowed) return undefined;
  const isScoped = unwrap(node).type === "with_statement" || isFunction(unwrap(node));
  if (!isScoped && callsIn(node, isFunction).some((call) => PATCHES.test(call) && !/client|requests/.test(call))) {
    return weakens(`patches what a test uses with ${quoted(node)}`);
  }
  const old = into.ancestors().at(-1) ?? into;
  const member = targetsOf(node).filter(isMember).find(({ key, text }) => {
    if (!isTest) return old.key.includes(key);
    const first = later.find((code) => code.key.includes(key) || mentionsOwner(code, text));
    return first !== undefined && !(unwrap(first).type === "assignment" && unwrap(first).field("left")?.key === key);
  });
  if (member) return weakens(`sets ${quoted(member)} before a test reads it`);
  return touches(node, later) ? doubt(`puts ${quoted(node)} before checks that were there`) : undefined;
}

/** The old statements that run after this one, which in a loop are all of the loop's. */
function laterCode(node: Tree, owner: Tree, added: ReadonlySet<Tree>): Tree[] {
  const path = [node, ...node.ancestors()];
  return path.slice(0, path.indexOf(owner)).flatMap((step) => {
    const repeats = step.ancestors().some((part) => part.start > owner.start && isLoop(part));
    const isSequence = /block|body|statement_list|compound_statement|^module$/.test(step.parent!.type);
    return step.parent!.parts.filter((other) =>
      isSequence && !added.has(other) && other !== step && (repeats || other.start > step.start)
    );
  });
}

function isLoop({ type }: Tree): boolean {
  return /^(enhanced_)?(for|foreach|while|do|loop)(_in)?(_statement|_expression)?$/.test(type);
}

function leaves(statement: Tree, isFollowed: boolean): boolean {
  const isOwnScope = (node: Tree): boolean => isFunction(node) && node.role !== "block";
  return statement.all(isOwnScope).some((node) => {
    if (
      node.type === "yield" && /^yield\b/.test(node.text) &&
      !statement.source.slice(0, statement.start).includes("yield")
    ) return true;
    if (/^(return|goto|co_return)(_statement|_expression)?$/.test(node.type)) {
      return isFollowed && !(FAILS.test(node.text) && node.ancestors().some((part) => nameOf(part) === "main"));
    }
    const isInOwnLoop = node.ancestors().some((part) =>
      part.start >= statement.start && (isLoop(part) || /switch/.test(part.type) || part.role === "block")
    );
    return /^(break|continue|next)(_statement|_expression)?$/.test(node.type) && !isInOwnLoop;
  });
}

function catches(part: Tree, node: Tree): boolean {
  if (part.type === "with_statement") return CATCHES.test(headOf(part).replace(/\([^]*/, ""));
  if (part.type === "try_statement") {
    return node.start < part.field("body")!.end && part.parts.some(({ type }) => /^(except|catch)_/.test(type));
  }
  if (isFunction(part)) return /should_panic|expected\s*=|ExpectedException|expectedFailure|xfail/.test(headOf(part));
  if (!isCall(part) || testTitle(part) !== undefined) return false;
  const name = part.field("function")?.field("property") ?? part.field("method", "name", "function");
  return CATCHES.test(name?.text ?? "") || (/^expect$/.test(calleeOf(part)) && /raise_error/.test(part.parent!.text));
}

function shadowedName(node: Tree, into: Tree, later: readonly Tree[]): string | undefined {
  const known = (into.ancestors().at(-1) ?? into).all().flatMap((part) => importsOf(part) ?? []);
  const repeated = importsOf(node)?.filter(({ id }) => known.some((other) => other.id === id)).map(({ name }) => name);
  const readers = node.type === "function_declaration" ? into.parts : later;
  return boundBy(node).filter((name) => !repeated?.includes(name)).find((name) => {
    const first = readers.find((code) => reads(code, name));
    if (!first) return false;
    const value = unwrap(first).field("right", "value");
    return !boundBy(first).includes(name) || /augmented/.test(unwrap(first).type) || (!!value && reads(value, name));
  });
}

function mentionsOwner(code: Tree, member: string): boolean {
  const owner = /^[\w$]+/.exec(member)?.[0] ?? "";
  return !/^(self|\$?this)$/.test(owner) && reads(code, owner);
}

/** Whether a statement that checks nothing calls a method of something that later code reads. */
function touches(node: Tree, later: readonly Tree[]): boolean {
  const call = unwrap(node);
  if (!isCall(call) || ASSERTS.test(calleeOf(call))) return false;
  const names = call.all().filter((part) => isIdentifier(part) && !/^(self|this|t)$/.test(part.text));
  return names.some(({ text }) => later.some((code) => reads(code, text)));
}
