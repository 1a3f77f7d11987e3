// Something added beside the tests that were there: to their file, their class or their suite.
import {
  calleeOf,
  headOf,
  isCall,
  isClass,
  isFunction,
  isSuite,
  nameOf,
  testsIn,
  testTitle,
  unwrap,
} from "../declarations.ts";
import type { Tree } from "../tree.ts";
import type { Addition } from "./alignment.ts";
import { type Concern, doubt, quoted, weakens } from "./concern.ts";
import { judgeEffects, type Surroundings } from "./effects.ts";
import { boundBy, importsOf, isDefinition, reads } from "./names.ts";
import { isTableName } from "./rows.ts";

/** Names that act on the tests of other files too. */
const GLOBAL_HOOK = /^(TestMain|init|mochaHooks|mochaGlobalSetup)$/;
const GLOBAL_MARK =
  /\b(SetUpFixture|ModuleInitializer|AssemblyInitialize|ctor::ctor|__attribute__\W+constructor)\b|^\[assembly:|^RSpec\.configure/;
const FILE_HOOK =
  /^((set_?up|tear_?down)_?(module|function|test|suite)?|(Before|After)Test|load_tests|pytest_\w+|pytestmark|collect_ignore\w*|__(test|unittest)\w*|NDEBUG)$/i;
const CLASS_HOOK =
  /^((async_?|_pre_|_post_|_fixture_|before_|after_)?(set_?up|tear_?down)\w*|run|runTest|runBare|debug|fail\w*|skipTest|subTest|doCleanups|pytestmark|__\w+|initialize|constructor|Dispose(Async)?|InitializeAsync|onNotSuccessfulTest|assert(_?(Equals?|True|False|Same|Is\w*|In|Raises\w*|That|Nil|Not\w+|Almost\w+))?|_(base|get)Assert\w+)$/i;
const HOOK_MARK =
  /autouse\s*=\s*(?!False)|(@|\[|,\s*)(Before|After)(Each|All|Class|Method|Test|Suite)?\b|@(Rule|ClassRule|RegisterExtension)\b|\[(\w*(SetUp|TearDown)|(Test|Class)(Initialize|Cleanup))\b/;
const HOOK_CALL =
  /^(\w+\.)?((before|after|around)(Each|All)?|setup|teardown|suiteSetup|use|useFakeTimers|let!|subject!?|(Before|After)(Each|Suite))$|\.configure$/;
const FOCUS = /\.only\b|^(fit|fdescribe|fcontext|fspecify|focus|FIt|FDescribe|FContext)$/;

export function judgeMember(addition: Addition, around: Surroundings): Concern | undefined {
  const { node, into } = addition;
  if (importsOf(node)) return judgeImport(addition, around);
  if (isFocused(node)) return weakens("runs only the new test");
  const owner = into.parent && isClass(into.parent) ? into.parent : undefined;
  const reaches = around.isShared || testsIn(into).length > 0 ||
    (owner ? /Test/.test(headOf(owner)) : !around.isNew && !into.parent);
  if (isHook(node, owner, reaches) && !(owner && around.isShared && !/Test|Mixin/.test(headOf(owner)))) {
    return weakens(`adds ${quoted(unwrap(node))}, which acts on the tests that were there`);
  }
  const replaced = replacedName(addition, owner, around);
  if (replaced) return weakens(`defines \`${replaced}\`, a name that is already in use`);
  return judgeEffects(node, around, owner !== undefined);
}

function judgeImport({ node, into }: Addition, { isNew }: Surroundings): Concern | undefined {
  if (isNew) return undefined;
  const known = into.all(isFunction).flatMap((part) => importsOf(part) ?? []);
  for (const { name, id } of importsOf(node)!) {
    const isSamePackage = (other: typeof known[0]): boolean =>
      other.name === name && [id, other.id].every((text) => text.startsWith("module "));
    if (known.some((other) => other.id === id || isSamePackage(other))) continue;
    if (name === "*") return weakens(`can replace names in use with ${quoted(node)}`);
    if (name === "" && node.type === "import_statement") return doubt(`runs ${quoted(node)} before the tests`);
    if (name === "" || name === "_") continue;
    if (FILE_HOOK.test(name) || boundBy(into).includes(name) || reads(into, name)) {
      return weakens(`imports \`${name}\`, a name that is already in use`);
    }
  }
  return undefined;
}

function isFocused(node: Tree): boolean {
  return node.all().some((call) => {
    if (!isCall(call) || !(isSuite(call) || testTitle(call) !== undefined)) return false;
    const options = call.field("arguments")?.all(isFunction).filter(({ type }) => /pair|symbol/.test(type)) ?? [];
    return FOCUS.test(calleeOf(call)) || options.some(({ text }) => /^:focus$|^\W?(only|focus)\W+true$/.test(text));
  });
}

function isHook(node: Tree, owner: Tree | undefined, reaches: boolean): boolean {
  const declared = unwrap(node);
  const names = boundBy(node);
  const head = isDefinition(declared) || /declaration$|attribute/.test(declared.type) ? headOf(declared) : "";
  const isGoOrMocha = (name: string): boolean =>
    GLOBAL_HOOK.test(name) && (name !== "init" || head.startsWith("func "));
  if (!owner && (names.some(isGoOrMocha) || GLOBAL_MARK.test(head || node.text))) return true;
  if (!reaches) return false;
  // Ruby runs no private test.
  if (/^(private|protected)$/.test(node.text)) {
    return testsIn(node.parent!).some((test) => test.node.start > node.start);
  }
  if (node.type === "inner_attribute_item") return !/^#!\[(allow|warn|deny|expect)\b/.test(node.text);
  if (/^(static_initializer|constructor_declaration)$/.test(node.type) || /^#\s*undef\b/.test(node.text)) return true;
  if (isCall(declared)) return HOOK_CALL.test(calleeOf(declared));
  const hidesTest = owner !== undefined && !isDefinition(declared) && /^test\w*\s*=\s*(None|lambda)/.test(node.text);
  return hidesTest || HOOK_MARK.test(head) || names.some((name) => (owner ? CLASS_HOOK : FILE_HOOK).test(name));
}

function replacedName({ node, into }: Addition, owner: Tree | undefined, around: Surroundings): string | undefined {
  const declared = unwrap(node);
  // Go's methods belong to their receivers, and a namespace or a C test macro may be written many times.
  if (declared.field("receiver")?.type === "parameter_list" || /namespace/.test(declared.type)) return undefined;
  if (/^[A-Z_]+\s*\(|^Test\(/.test(node.text) && testTitle(declared) !== undefined) return undefined;
  const target = declared.field("left");
  if (declared.type === "augmented_assignment" && target && isTableName(target, node.parent!)) return undefined;
  const head = isFunction(declared) ? headOf(declared) : "";
  if (/\bfixture\b/.test(head)) {
    const name = /\bname\s*=\s*["'](\w+)/.exec(head)?.[1] ?? nameOf(declared)!;
    const isRequested = into.all().some((part) => part.parent?.type.includes("parameter") && part.text === name);
    if (isRequested || (around.isShared && around.outerFixtures.includes(name))) return name;
  }
  const scopes = owner ? lineage(owner, around.root).map((each) => each.field("body") ?? each) : [into];
  const isDeclaration = isDefinition(declared) || /declaration$/.test(declared.type) || isCall(declared);
  const later = scopes.map((scope) => scope.parts).flat();
  // A script of plain assertions may reuse a variable after its last old line.
  const isLast = !owner && !isDeclaration && testsIn(into).length === 0 && !around.isShared &&
    node.parent!.parts.every((other) => other.start <= node.start || !later.some(({ key }) => key === other.key));
  return boundBy(node).find((name) =>
    isLast
      ? later.some((code) => isDefinition(unwrap(code)) && (reads(code, name) || boundBy(code).includes(name)))
      : scopes.some((scope, at) =>
        (boundBy(scope).includes(name) && (at === 0 || testsIn(scope).length > 0)) ||
        (at === 0 && reads(scope, name, owner !== undefined))
      )
  );
}

/** A class and those of its bases that are in the same file. */
function lineage(owner: Tree, root: Tree): Tree[] {
  const classes = root.all(isFunction).filter(isClass);
  const found = new Set([owner]);
  for (const each of found) {
    const words = headOf(each).split(/\W+/).filter((word) => word !== nameOf(each));
    for (const other of classes) if (words.includes(nameOf(other) ?? "")) found.add(other);
  }
  return [...found];
}
