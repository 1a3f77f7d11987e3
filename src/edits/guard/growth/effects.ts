// What an addition does beyond defining something: as its file loads, or to the tests that run after it.
import { calleeOf, isCall, isClass, isFunction, isSuite, nameOf, testsIn, testTitle, unwrap } from "../declarations.ts";
import type { Tree } from "../tree.ts";
import { type Concern, doubt, quoted, weakens } from "./concern.ts";
import { boundBy, importsOf, isIdentifier, isMember, reads, targetsOf } from "./names.ts";
import { callsIn, EXITS, PATCHES, SKIPS } from "./statements.ts";

export interface Surroundings {
  /** The old file. */
  readonly root: Tree;
  readonly isNew: boolean;
  /** Whether it serves tests in other files, as `conftest.py` does. */
  readonly isShared: boolean;
  /** Fixtures that reach this file from elsewhere. */
  readonly outerFixtures: readonly string[];
}

const RUNS_TESTS = /\b(unittest|pytest)\.main$/;

export function judgeEffects(
  node: Tree,
  { root, isNew, isShared }: Surroundings,
  inClass: boolean,
): Concern | undefined {
  const isDeferred = (part: Tree): boolean => part.type === "decorator" || (isFunction(part) && !isSuiteBody(part));
  const isMain = /^if\b.*(__name__|__FILE__|require\.main)\s*==/.test(node.text) && !node.field("alternative");
  if (isMain && (isNew || node.parent!.parts.at(-1) === node)) return undefined;
  const calls = callsIn(node, isDeferred);
  const ownCalls = callsIn(node, (part) => part.type === "decorator" || isFunction(part))
    .filter((call) =>
      !/\bmark\.|^(x?(it|test|describe|context|suite)|Deno\.test)\b/.test(call) && testsIn(node).length === 0
    );
  const returns = node.all(isFunction).some(({ type }) => /^return(_statement)?$/.test(type));
  const isLocal = isNew && !isShared;
  const ends = calls.some((call) => EXITS.test(call) || RUNS_TESTS.test(call));
  // A new program, or a script of plain checks, ends only itself.
  if (nameOf(unwrap(node)) === "main" && isLocal) return undefined;
  if (ends && isLocal && testsIn(node.parent!).length === 0) return undefined;
  if (
    ends || /\bexitCode\s*=\s*0/.test(node.text) || (!isLocal && (returns || ownCalls.some((call) => SKIPS.test(call))))
  ) {
    return weakens(`can end or skip the tests with ${quoted(node)}`);
  }
  if (
    callsIn(node).some((call) =>
      /^(os\._exit|(pytest|process|System|Deno|(std::)?process)(\.|::)exit|(os|Environment)\.Exit)$/.test(call)
    )
  ) {
    return weakens(`adds ${quoted(unwrap(node))}, which can end the whole run`);
  }
  const imported = node.ancestors().at(-1)!.parts.flatMap((part) => importsOf(part) ?? []).map(({ name }) => name);
  const isOld = (name: string): boolean =>
    imported.includes(name) || /^(global(s|This)?|window|vars|locals)$/.test(name) || reads(root, name) ||
    boundBy(root).includes(name);
  const statements = [
    node,
    ...node.all(isDeferred).filter((part) => isSuiteBody(part) || isClass(part)).flatMap((part) =>
      part.field("body") ?? []
    ),
  ];
  const own = statements.flatMap(boundBy);
  const patched = statements.flatMap(targetsOf).filter(isMember).find((member) =>
    [member.all().find(isIdentifier)?.text ?? ""].some((name) => isOld(name) && !own.includes(name)) &&
    !/^(module\.)?exports\.|^sys\.path/.test(member.text) &&
    !(isLocal && /^(os\.environ|process\.env|ENV)\b/.test(member.text))
  );
  const patches = calls.some((call) => PATCHES.test(call) && !(isLocal && /^(jest|vi)\./.test(call)));
  if (patched || patches) return weakens(`patches what the tests use with ${quoted(patched ?? node)}`);
  const call = unwrap(node);
  const isPlainCall = isCall(call) && !isSuite(call) && testTitle(call) === undefined && testsIn(call).length === 0;
  const isHarmless = /assert|expect|check|test|^(it\b|require|let$|private|attr_|sys\.path|print|console)|register/i;
  return isPlainCall && !isLocal && !inClass && !isHarmless.test(calleeOf(call))
    ? doubt(`runs ${quoted(node)} before the tests`)
    : judgeLeaks(node, root, imported);
}

export function isSuiteBody(node: Tree): boolean {
  return isFunction(node) &&
    node.ancestors().slice(0, 3).some((call) =>
      isSuite(call) && call.start < node.start &&
      !node.ancestors().some((part) => isFunction(part) && part.start > call.start)
    );
}

/** A new test that overwrites something for good changes the tests that run after it. */
function judgeLeaks(node: Tree, root: Tree, imported: readonly string[]): Concern | undefined {
  const shared = node.all().filter(({ type }) => type === "global_statement").flatMap(({ parts }) => parts)
    .find(({ text }) => reads(root, text));
  if (shared) return weakens(`gives ${quoted(shared)} another value for all tests`);
  if (/\bfinally\b|addCleanup|\bafter(Each|All)?\b|tearDown/.test(node.text)) return undefined;
  const leaked = node.all().filter(isFunction).flatMap((part) => targetsOf(part.field("body") ?? part)).filter(isMember)
    .find(({ key, text }) => imported.includes(text.split(".")[0]) && root.key.includes(key));
  return leaked && doubt(`overwrites ${quoted(leaked)}, which other tests use`);
}
