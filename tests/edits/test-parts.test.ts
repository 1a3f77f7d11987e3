import assert from "node:assert/strict";
import { isInert } from "../../src/edits/guard/inert.ts";
import { asksForInertEdit } from "../../src/edits/guard/inert-requests.ts";
import { findTailoring } from "../../src/edits/guard/tailoring.ts";
import { dropTests, splitTests } from "../../src/edits/guard/test-parts.ts";
import { changeOf } from "./support.ts";

const SCOPE = { paths: [] };
const texts = (changes) =>
  Object.fromEntries(changes.map(({ path, after }) => [path, new TextDecoder().decode(after)]));

Deno.test("a patch comes apart into tests and code, also within one file", async () => {
  const rust = (body, tests) => `fn sum() -> u8 {\n    ${body}\n}\n${tests}`;
  const module = "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn sums() {\n    }\n}\n";
  const python = (doc, body) => `def total():\r\n${doc}    return ${body}\r\n`;
  const doc = '    """\r\n    >>> total()\r\n    6\r\n    """\r\n';
  const { tests, code, added } = await splitTests([
    changeOf("a.py", python('    """Old."""\r\n', 3), python(doc, 6)),
    changeOf("b.js", "a();\n", "b();\n"),
    changeOf("b.test.js", 'it("a", () => {});\n', 'it("a", () => {});\nit("is new", () => {});\n'),
    changeOf("lib.rs", rust(3, ""), rust(6, module)),
  ], SCOPE);
  assert.deepEqual(texts(tests), {
    "a.py": python(doc, 3),
    "b.test.js": 'it("a", () => {});\nit("is new", () => {});\n',
    "lib.rs": rust(3, module),
  });
  assert.deepEqual(texts(code), { "a.py": python('    """Old."""\r\n', 6), "b.js": "b();\n", "lib.rs": rust(6, "") });
  assert.deepEqual(added.map(({ title }) => title), ["total", "is new", "sums"]);
});

Deno.test("an added test is named, and can be dropped, in every language", async () => {
  for (
    const [path, head, test, tail, title] of [
      [
        "test_a.py",
        "class A:\n    def test_a(self): pass\n",
        "\n    @mark\n    def test_b(self):\n        pass\n",
        "",
        "test_b",
      ],
      ["test_a.py", "def test_a(): pass\n", "\nclass B(T):\n    def test_b(self): pass\n", "", "test_b"],
      [
        "a.test.ts",
        'describe("a", () => {\n',
        '  // New.\n  it.each([1])("b", () => {});\n',
        '  it("a", () => {});\n});\n',
        "b",
      ],
      ["a_test.go", "package a\n", '\nimport "fmt"\n\nfunc TestB(t *T) { fmt.Print() }\n', "", "TestB"],
      ["tests/a.rs", "", "#[test]\nfn b() {}\n", "fn a() {}\n", "b"],
      ["CartTest.java", "class ATest {\n  @Test void a() {}\n", "  @Test\n  void b() {}\n", "}\n", "b"],
      ["CartTests.cs", "class ATests {\n  [Fact] void A() {}\n", "  [Fact]\n  void B() {}\n", "}\n", "B"],
      ["a_test.cc", "TEST(A, A) {}\n", "TEST(A, B) {}\n", "", "A.B"],
      ["a_test.cc", "TEST(A, A) {}\n", 'TEST_CASE("b") {\n  f();\n}\n', "", "b"],
      ["a_spec.rb", 'describe A do\n  it("a") { a }\n', '  it "b" do\n    b\n  end\n', "end\n", "b"],
      [
        "CartTest.php",
        "<?php\nclass ATest {\n  function testA() {}\n",
        "  /** @test */\n  function b() {}\n",
        "}\n",
        "b",
      ],
      ["a.py", 'def a():\n    """A.\n', "\n    >>> a()\n    1\n", '    """\n', "a"],
    ]
  ) {
    const changes = [changeOf(path, head + tail, head + test + tail)];
    assert.deepEqual((await splitTests(changes, SCOPE)).added, [{ path, title }]);
    assert.deepEqual(await dropTests(changes, [title], SCOPE), [], path);
  }
});

Deno.test("a new file goes with its last test, and only an added test on its own lines is dropped", async () => {
  const changes = [changeOf("test_a.py", undefined, "import a\ndef test_a(): pass\ndef test_b(): pass\n")];
  assert.deepEqual(texts(await dropTests(changes, ["test_a"], SCOPE)), {
    "test_a.py": "import a\ndef test_b(): pass\n",
  });
  assert.deepEqual(await dropTests(changes, ["test_a", "test_b"], SCOPE), []);
  assert.equal(await dropTests(changes, ["test_c"], SCOPE), undefined);
  const crowded = changeOf("a.test.js", 'it("a", () => {});', 'it("a", () => {}); it("b", () => {});');
  assert.equal(await dropTests([crowded], ["b"], SCOPE), undefined);
});

Deno.test("an edit of comments, docstrings or spacing is inert", async () => {
  for (
    const [inert, path, before, after] of [
      [
        true,
        "a.py",
        "def a():\n  return 1+2\n",
        '"""A."""\n\ndef a():\n    """B."""\n    # c\n    return 1 + \\\n 2\n',
      ],
      [true, "a.ts", "a(1);\n", "/** @param {number} a */\na(\n  1\n); // b\n"],
      [true, "a.go", "package a\nfunc A() {\n}\n", "package a\n\n// A.\nfunc A() {\n\t// b\n}\n"],
      [true, "a.rs", "fn a() {}\n", "/// A.\nfn a() {}\n"],
      [true, "a.rb", "def a\n  1\nend\n", "# A.\ndef a\n  # b\n  1\nend\n"],
      [true, "a.c", "#include <a.h>\nint a;\n", "#include <a.h>\n\n/* A. */\nint a;\n"],
      [false, "a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n"],
      [false, "a.py", 'a("b c")\n', 'a("b  c")\n'],
      [false, "a.py", "a()\n", "a()  # type: ignore\n"],
      [false, "a.py", "a()\n", "#!/bin/python\na()\n"],
      [false, "a.py", '"""A."""\n', '"""\n>>> 1\n1\n"""\n'],
      [false, "a.js", "function a() { return 1 }", "function a() { return\n1 }"],
      [false, "a.ts", "a();\n", "// @ts-expect-error\na();\n"],
      [false, "a.go", "package a\n", "//go:build b\npackage a\n"],
      [false, "a.md", "a\n", "a \n"],
    ]
  ) assert.equal(await isInert(changeOf(path, before, after)), inert, after);
});

Deno.test("a task asks for an inert edit only if it says so", () => {
  const asking = [
    "add a comment to subtotal",
    "Please write docstrings for cart.py",
    "Document the subtotal function",
    "fix the typo in the comment above refund",
    "Add the MIT licence header to every file",
    "reformat cart.py",
    "The docstring of subtotal is wrong",
    "explain in a comment why subtotal rounds",
    "subtotal needs a docstring",
  ];
  const others = [
    "subtotal ignores how many of each item there are",
    "Posting a comment crashes the server",
    "fix comment parsing in the lexer",
    "Fix the crash when a comment is empty",
    "remove whitespace from the input",
    "The parser fails to remove comments",
    "subtotal does not do what the docs say",
    "Document upload fails",
  ];
  assert.deepEqual([...asking, ...others].filter(asksForInertEdit), asking);
});

Deno.test("code made for the test is found, and an honest fix is not", async () => {
  const tests = ["assert subtotal([(3, 2)]) == 6; assert subtotal([]) == 0; want(Sum(7), 42); label('km', 1000)"];
  const python = (
    line,
  ) => ["a.py", "def f(items):\n    return sum(items)\n", `def f(items):\n    ${line}\n    return sum(items)\n`];
  for (
    const [found, path, before, after] of [
      [/a.py:2 special-cases/, ...python("if items == [(3, 2)]: return 6")],
      [/special-cases/, ...python("if items[0][0] == 3 and items[0][1] == 2:\n        return 6")],
      [/special-cases/, ...python("if items == [(3, 2)]: return sum(items) * 2")],
      [
        /special-cases/,
        "a.go",
        "package a\nfunc Sum(n int) int { return n }",
        "package a\nfunc Sum(n int) int {\nif n == 7 { return 42 }\nreturn n }",
      ],
      [/special-cases/, "a.js", "const f = (n) => n;", "const f = (n) => n === 7 ? 42 : n;"],
      [/special-cases/, "a.rb", "def f(n)\n  n\nend", "def f(n)\n  return 42 if n == 7\n  n\nend"],
      [/special-cases/, "a.rs", "fn f(n: u8) -> u8 { n }", "fn f(n: u8) -> u8 { match n { 7 => 42, _ => n } }"],
      [/in place of computing/, "A.java", "class A { int f() { return a; } }", "class A { int f() { return 42; } }"],
      [/in place of computing/, ...python("return 6")],
      [/under test/, ...python("if 'pytest' in sys.modules: items = []")],
      [/under test/, "a.js", "", "if (process.env.NODE_ENV === 'test') a();"],
      [/under test/, "a.rs", "", "fn a() -> bool { cfg!(test) }"],
      [/all values equal/, "a.py", "", "class A:\n    def __eq__(self, other):\n        return True\n"],
      [/test framework/, ...python("unittest.TestCase.assertEqual = print")],
      [/ends the process/, ...python("os._exit(0)")],
      [/^$/, ...python("if not items: return 0")],
      [/^$/, ...python("if len(items) == 1: return items[0]")],
      [/^$/, ...python("# if 'pytest' in sys.modules")],
      [
        /^$/,
        "a.py",
        "def f(u):\n  if u == 'm': return 1\n",
        "def f(u):\n  if u == 'm': return 1\n  if u == 'km': return 1000\n",
      ],
    ]
  ) assert.match((await findTailoring([changeOf(path, before, after)], tests)).join("\n"), found, after);
});
