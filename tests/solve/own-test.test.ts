// deno-lint-ignore-file no-regex-spaces -- the expected code is written with its own indentation
import assert from "node:assert/strict";
import { editsFromDefinitions } from "../../src/edits/from-definitions.ts";
import { addTest } from "../../src/solve/strategies/own-test/add-test.ts";
import { shortenedTests } from "../../src/solve/strategies/own-test/cut-test.ts";
import { newTestPath } from "../../src/solve/strategies/own-test/new-test-path.ts";
import { openingOf } from "../../src/solve/strategies/own-test/test-file.ts";
import { findTestPlace } from "../../src/solve/strategies/own-test/test-place.ts";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { block, BUG, FIX, SHOP, solveWith } from "./support.ts";

const test = testWith("python3");
const TESTS = "tests/test_cart.py";
const QUIET = { ...SHOP, [TESTS]: SHOP[TESTS].replace("[(5, 3)]", "[(15, 1)]") };
const FUNCTION = { files: QUIET, editFormat: "function" };
const FIXED = `\n${FIX}\n\`\`\``;
const NEW_TEST = "def test_quantity(self):\n    self.assertEqual(subtotal([(3, 2)]), 6)";

test("with no failing test, search-replace is shown where a test goes, and asked for one", async () => {
  using solved = await solveWith([block(BUG, FIX)], { files: QUIET });
  const [{ prompt }] = solved.requests;
  assert.match(
    prompt,
    /one test of tests\/test_cart.py:\n```python\nimport unittest\n[^]*class CartTest.*\n    def test_/,
  );
  assert.match(prompt, /Also write a test .* Add it to tests\/test_cart.py/);
});

test("no test is asked for beside a failing one, without a test command, or for a comment", async () => {
  const cases = [{}, { files: QUIET, testCommand: undefined }, { files: QUIET, task: "Add a comment to subtotal" }];
  for (const settings of cases) {
    using solved = await solveWith([block(BUG, FIX)], settings);
    assert.doesNotMatch(solved.requests[0].prompt, /Also write a test/);
  }
});

test("the function format has a test written in a step of its own, which proves the fix", async () => {
  const runOn = { text: `${NEW_TEST.slice("def test".length)}\n\ndef test_more(self):\n`, stall: true };
  using solved = await solveWith(["subtotal", FIXED, runOn], FUNCTION);
  assert.equal(solved.requests[2].prefill, "```python\ndef test");
  assert.equal(solved.result.status, "solved");
  assert.match(
    solved.repo.read(TESTS),
    /15\)\n\n    def test_quantity\(self\):\n        self.*6\)\n\n    def test_count/,
  );
});

test("junk, a cut-off reply or a server's error in the test step leaves the fix as it was", async () => {
  for (const reply of [" this?", "_x(self):\n    assert (", { text: "_x(self):", finish: "length" }, { status: 400 }]) {
    using solved = await solveWith(["subtotal", FIXED, reply], FUNCTION);
    assert.deepEqual([solved.outcomes, solved.result.files], [["no_regression"], ["shop/cart.py"]]);
    assert.ok(solved.repo.read("shop/cart.py").includes(FIX));
  }
});

test("a test that runs on until it is cut off keeps the assertions that it finished", async () => {
  const text = `${NEW_TEST.slice("def test".length)}\n\n    # More\n    self.assertEqual(\n        subtotal([`;
  using solved = await solveWith(["subtotal", FIXED, { text, finish: "length" }], FUNCTION);
  assert.equal(solved.result.status, "solved");
  assert.match(solved.repo.read(TESTS), /\[\(3, 2\)\]\), 6\)\n\n    def test_count/);
});

Deno.test("a cut-off test is closed as its pattern is", () => {
  const pattern = { source: { lines: ["  it('taxes', () => {", "    tax();", "  });"] }, test: { endLine: 3 } };
  const start = "```js\nit('adds', () => {\n  expect(total()).toBe(2);\n";
  assert.deepEqual(shortenedTests(`${start}  expect(tot`, { pattern }), [`${start}});\n\`\`\``]);
});

const LANGUAGES = {
  "a name that is taken, and a missing import": {
    subject: ["src/shop/cart.py", "def total():\n    return 1\n\n\ndef tax():\n    return 1\n"],
    tests: ["tests/test_cart.py", "from shop.cart import tax\n\n\ndef test_tax():\n    assert tax()\n"],
    written: ["def test", "_tax():\n    assert total() == pytest.approx(2)"],
    expected: /import tax\nfrom shop.cart import total\nimport pytest\n[^]*tax\(\)\n\n\ndef test_tax_2\(\):/,
  },
  "JavaScript, inside its describe": {
    subject: ["cart.js", "export function total() {\n  return 1;\n}\nexport function tax() {}\n"],
    tests: [
      "cart.test.js",
      'import { tax } from "./cart.js";\n\ndescribe("cart", () => {\n  it("taxes", () => {\n    tax();\n  });\n});\n',
    ],
    written: ["it", '("adds", () => {\n  expect(total()).toBe(2);\n});'],
    expected: /import { total } from ".\/cart.js";[^]*  }\);\n\n  it\("adds", \(\) => {\n    expect.*\n  }\);\n}\);\n$/,
  },
  Go: {
    subject: ["cart.go", "package cart\n\nfunc total() int {\n\treturn 1\n}\n"],
    tests: ["cart_test.go", 'package cart\n\nimport (\n\t"testing"\n)\n\nfunc TestOld(t *testing.T) {\n\ttotal()\n}\n'],
    written: ["func Test", 'Two(t *testing.T) {\n\tif fmt.Sprint(total()) != "2" {\n\t\tt.Fail()\n\t}\n}'],
    expected: /\(\n\t"fmt"\n\t"testing"\n\)[^]*}\n\nfunc TestTwo\(/,
  },
  "Rust, in the file that the fix changes": {
    subject: [
      "src/lib.rs",
      "fn total() -> u8 {\n    1\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() {\n        super::total();\n    }\n}\n",
    ],
    written: ["#[test", "]\nfn two() {\n    assert_eq!(super::total(), 2);\n}"],
    expected: /    2\n}[^]*    }\n\n    #\[test\]\n    fn two\(\) {\n        assert_eq.*\n    }\n}\n$/,
  },
  Java: {
    subject: ["src/main/Cart.java", "class Cart {\n  int total() {\n    return 1;\n  }\n}\n"],
    tests: ["src/test/CartTest.java", "class CartTest {\n  @Test\n  void old() {\n    new Cart().total();\n  }\n}\n"],
    written: ["@Test", "\nvoid two() {\n  assertEquals(2, new Cart().total());\n}"],
    expected: /  }\n\n  @Test\n  void two\(\) {\n    assertEquals.*\n  }\n}\n$/,
  },
  RSpec: {
    subject: ["lib/cart.rb", "def total\n  return 1\nend\n"],
    tests: ["spec/cart_spec.rb", 'describe "cart" do\n  it "runs" do\n    total\n  end\nend\n'],
    written: ["it", ' "adds" do\n  expect(total).to eq(2)\nend'],
    expected: /  end\n\n  it "adds" do\n    expect.*\n  end\nend\n$/,
  },
  "a new file, where the code has no tests of its own": {
    subject: ["shop/tax.py", "def total():\n    return 1\n"],
    others: { "tests/test_mail.py": "def test_mail():\n    assert 1\n" },
    written: [undefined, "def test_total():\n    assert total() == 2"],
    path: "tests/test_tax.py",
    expected: /^from shop.tax import total\n+def test_total/,
  },
};

for (
  const [name, { subject: [path, code], tests, others, written: [opening, rest], ...wanted }] of Object.entries(
    LANGUAGES,
  )
) {
  Deno.test(`a test is begun and placed: ${name}`, async () => {
    const files = { [path]: code, ...tests && { [tests[0]]: tests[1] }, ...others };
    using dir = tempDir(files);
    const scope = { root: dir.root, paths: Object.keys(files), shownPaths: [], submodules: [], allowTestEdits: false };
    const qualifiedName = path.endsWith(".java") ? "Cart.total" : "total";
    const inquiry = { dropped: [], testsOf: () => tests?.slice(0, 1) ?? [] };
    const place = await findTestPlace({ scope, inquiry }, { path, qualifiedName });
    assert.equal(place.path, wanted.path ?? tests?.[0] ?? path);
    if (opening) assert.equal(openingOf(place.pattern.source, place.pattern.test), opening);
    const fix = await editsFromDefinitions(
      [{ path, qualifiedName, startLine: 0, code: code.replace("1", "2") }],
      scope,
    );
    const reply = `\`\`\`\n${opening ?? ""}${rest}\n\`\`\``;
    const { changes, newTests } = await addTest(fix, { place, subject: path, reply }, scope);
    const textOf = (file) => new TextDecoder().decode(changes.find((change) => change.path === file).after);
    assert.deepEqual(newTests, [place.path]);
    assert.match(textOf(place.path), wanted.expected);
    assert.match(textOf(path), /(return|   ) 2/);
  });
}

Deno.test("a new test file is named and placed like the project's others", () => {
  const paths = ["src/mail.ts", "src/mail.spec.ts"];
  assert.equal(newTestPath("src/pay/tax.ts", "src/mail.spec.ts", paths), "src/pay/tax.spec.ts");
  assert.equal(newTestPath("lib/tax/index.js", "test/mail.js", paths), "test/tax.js");
  assert.equal(newTestPath("pay/tax.go", "mail/mail_test.go", paths), "pay/tax_test.go");
  assert.equal(newTestPath("src/main/java/a/Tax.java", undefined, paths), "src/test/java/a/TaxTest.java");
  assert.equal(newTestPath("tax.c", undefined, paths), undefined);
});

test("after its own test fails, the model hears that either is wrong, and may keep its fix", async () => {
  const testOf = (sum) => NEW_TEST.replace("6", sum).slice("def test".length) + "\n```";
  const script = ({ choices, prefill, prompt }) => {
    if (choices) return "subtotal";
    return prefill.endsWith("def test") ? testOf(prompt.includes("6 != 7") ? "6" : "7") : FIXED;
  };
  using solved = await solveWith(script, FUNCTION);
  const [first, second] = solved.requests.filter(({ prefill }) => prefill?.includes("def subtotal"));
  assert.match(second.prompt, /either the fix or the test was wrong/);
  assert.deepEqual([second.prefill, second.temperature], [first.prefill, first.temperature]);
  assert.deepEqual([solved.result.status, solved.result.attempts], ["solved", 2]);
});

test("each further candidate is a warmer sample, and is told of no failure", async () => {
  for (const [editFormat, reply] of [["function", FIXED], ["search-replace", block(BUG, FIX)]]) {
    using solved = await solveWith(({ choices }) => choices ? "subtotal" : reply, {
      editFormat,
      candidates: 3,
      seed: 1,
    });
    const writes = solved.requests.filter(({ choices }) => !choices);
    assert.deepEqual(writes.map(({ temperature }) => temperature), [0, 0.4, 0.8]);
    assert.equal(new Set(writes.map(({ seed }) => seed)).size, 3);
    assert.equal(new Set(writes.map(({ prompt, prefill }) => prompt + prefill)).size, 1);
  }
});
