// What a node declares, in any parsed language: a function, a class, a test or a group of tests.
import type { Tree } from "./tree.ts";

const FUNCTION =
  /^(function_(definition|declaration|item)|(generator_function|method|constructor)_declaration|method_definition|(singleton_)?method|local_function_statement|macro_definition_block)$/;
const CLOSURE =
  /^(lambda(_expression)?|arrow_function|(generator_)?function(_expression)?|func_literal|closure_expression|anonymous_function|do_block)$/;
const CLASS = /^(class(_definition|_declaration|_specifier)?|(record|trait)_declaration|struct_specifier|impl_item)$/;
const CALL = /^(call|(function_|member_|scoped_)?call_expression|method_invocation|(macro_)?invocation(_expression)?)$/;

export function isFunction(node: Tree): boolean {
  return node.isNamed && (FUNCTION.test(node.type) || CLOSURE.test(node.type) || isRubyBlock(node));
}

function isRubyBlock(node: Tree): boolean {
  return node.role === "block" && node.parent?.type === "call";
}

export function isClass(node: Tree): boolean {
  return node.isNamed && CLASS.test(node.type);
}

export function isCall(node: Tree): boolean {
  return CALL.test(node.type);
}

/** What is called, as written: `self.assertEqual`, `it.each([1])`. */
export function calleeOf(call: Tree): string {
  const rest = call.field("arguments", "block") ?? call.children.at(-1)!;
  return call.source.slice(call.start, rest.start).trim();
}

/** The declaration or expression inside its decorators, `export` or statement. */
export function unwrap(node: Tree): Tree {
  const wraps = /^(decorated_definition|export_statement|expression_statement|await_expression)$/.test(node.type);
  return wraps && node.parts.length > 0 ? unwrap(node.parts.at(-1)!) : node;
}

/** The reverse of `unwrap`. */
export function wrapped(node: Tree): Tree {
  return node.parent && unwrap(node.parent) === unwrap(node) ? wrapped(node.parent) : node;
}

export function nameOf(node: Tree): string | undefined {
  const declarator = node.field("declarator");
  if (declarator) return nameOf(declarator) ?? declarator.text;
  return node.field("name")?.text;
}

/** A declaration up to its body, with its decorators or attributes. */
export function headOf(node: Tree): string {
  return node.source.slice(wrapped(node).start, node.field("body")?.start ?? node.end);
}

const TEST_MARK =
  /@(\w+\.)*(Parameterized|Repeated)?Test(Factory|Template)?\b|#\[(\w+::)*(test|rstest|test_case|Test)\b|[[,]\s*(\w+\.)*(Fact|Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)\s*[\](,]/;
const TEST_NAME = /^(test|Test(?!Main$)|Example|Fuzz[A-Z])/;
const TEST_MACRO = /^(TEST(_[FP]|_CASE\w*)?|TYPED_TEST|SCENARIO|BOOST_\w+_TEST_CASE|START_TEST|Test)\s*\(([^)]*)\)/;
const TEST_CALL =
  /^([xf]?(it|test|specify|scenario|example)|(Deno|QUnit|t)\.test)\b(?!\.(describe|before|after|use|ext))/;
const SUITE_CALL = /^(RSpec\.|test\.)?[xf]?(describe|context|suite|feature)\b/;

/** The function name or title of the test that this very node declares. */
export function testTitle(node: Tree): string | undefined {
  if (isCall(node)) return TEST_CALL.test(calleeOf(node)) ? titleArgument(node) : undefined;
  if (!FUNCTION.test(node.type)) return undefined;
  const macro = TEST_MACRO.exec(node.text);
  if (macro) return /"(.*?)"/.exec(macro[3])?.[1] ?? macro[3].split(/\s*,\s*/).join(".");
  const name = nameOf(node) ?? "";
  const head = headOf(node);
  if (TEST_MARK.test(head) || (TEST_NAME.test(name) && !/\bfixture\b/.test(head) && node.type !== "function_item")) {
    return name;
  }
  const isAnnotated = node.type === "method_declaration" &&
    /@test\b[^/]*\/\s*$/.test(node.source.slice(Math.max(0, node.start - 300), node.start));
  return isAnnotated ? name : undefined;
}

function titleArgument(call: Tree): string | undefined {
  const parts = call.field("arguments")?.parts ?? [];
  if (!call.field("block") && !parts.some((part) => part.all(isFunction).some(isFunction))) return undefined;
  const title = parts[0]?.all().find(({ type }) => /string/.test(type));
  if (title && !isFunction(parts[0])) return title.text.slice(1, -1);
  return (parts[0] && nameOf(parts[0])) ?? call.text.split("\n")[0];
}

/** A call such as `describe(…)`, whose function holds tests. */
export function isSuite(node: Tree | undefined): boolean {
  return node !== undefined && isCall(node) && SUITE_CALL.test(calleeOf(node));
}

export interface DeclaredTest {
  readonly title: string;
  /** The title with those of the classes and suites around it. */
  readonly id: string;
  /** With its decorators. */
  readonly node: Tree;
}

export function testsIn(root: Tree): DeclaredTest[] {
  return root.all((node) => testTitle(node) !== undefined).flatMap((node) => {
    const title = testTitle(node);
    if (title === undefined) return [];
    const groups = node.ancestors().map((owner) =>
      isSuite(owner) ? owner.field("arguments")?.parts[0]?.text : owner.field("name")?.text
    );
    const id = [title, node.field("receiver")?.text, ...groups].filter(Boolean).join("\n");
    return [{ title, id, node: wrapped(node) }];
  });
}

/** The tests of `after` that `before` lacks. */
export function newTestsIn(before: Tree, after: Tree): DeclaredTest[] {
  const [old, current] = [testsIn(before), testsIn(after)];
  const known = Map.groupBy(old, ({ id }) => id);
  // Unchanged tests claim their titles first, as two tests may share one.
  const changed = current.filter(({ id, node }) => {
    const at = known.get(id)?.findIndex((test) => test.node.key === node.key) ?? -1;
    return at < 0 || known.get(id)!.splice(at, 1).length === 0;
  });
  return changed.filter(({ id }) => !known.get(id)?.shift());
}
