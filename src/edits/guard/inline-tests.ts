// Tests that live in a source file.
import { headOf, isCall, isClass, testsIn, testTitle, unwrap } from "./declarations.ts";
import type { ParsedFile, Tree } from "./tree.ts";

const RUST_TEST = /#\[(cfg\((all\()?test\b|(\w+::)*(test|rstest)\b)/;
const RUN_DIRECTLY =
  /^if\b[^\n]*(__name__\s*==|==\s*__name__|require\.main\s*==|import\.meta\.main|__FILE__\s*==|==\s*__FILE__)/;
const CHECKS = /\b(assert\w*|doctest|testmod|unittest\.main|pytest\.main|expect)\b/;
const IN_SOURCE =
  /^(if\s*\(\s*import\.meta\.vitest\b|Deno\.test\b|#\s*if(def\s+|\s+defined\W+)(\w+_)?(UNIT|SELF)?TEST(S|ING)?\b)/;

/** The outermost declarations and blocks that exist only to test. */
export function inlineTests({ language, root }: ParsedFile): Tree[] {
  if (language !== "rust") return root.parts.filter((node) => isInlineTest(node, language));
  const isTest = (node: Tree): boolean =>
    node.type === "decorated_definition" && node.parts.slice(0, -1).some(({ text }) => RUST_TEST.test(text));
  return root.all(isTest).filter(isTest);
}

function isInlineTest(node: Tree, language: string): boolean {
  const { text } = node;
  if (IN_SOURCE.test(text) || (RUN_DIRECTLY.test(text) && CHECKS.test(text))) return true;
  const declared = unwrap(node);
  if (/^(java|csharp)$/.test(language)) {
    return /@Test\b|\[(Fact|Theory|Test|TestMethod)\b/.test(text) && testsIn(node).length > 0;
  }
  if (isCall(declared)) return /^(RSpec\.)?(describe|it|test)\b/.test(text) && testsIn(node).length > 0;
  if (isClass(declared)) return /TestCase\b|Minitest::Test/.test(headOf(declared)) && testsIn(declared).length > 0;
  if (/^(c|cpp)$/.test(language)) return /^[A-Z_]+\s*\(/.test(text) && testTitle(declared) !== undefined;
  return /^def test_\w+\(\)/.test(declared.text) && CHECKS.test(text);
}
