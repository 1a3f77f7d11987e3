import assert from "node:assert/strict";
import { assertRefused, block, edit } from "./support.ts";

const BODY = Array.from({ length: 11 }, (_, n) => `    step${n}()`).join("\n");
const FUNCTION = `def run():\n${BODY}`;

Deno.test("a placeholder for omitted code is refused", async () => {
  for (
    const placeholder of [
      "# ... remainder as before ...",
      "# rest of the function unchanged",
      "# existing code",
      "# ...",
      "...",
      "// ... existing code ...",
      "/* (other methods remain the same) */",
      "pass  # rest unchanged",
      '"""... rest unchanged ..."""',
      "# ... 其余代码不变 ...",
      "# TODO: keep the remaining lines",
      "# <snip>",
    ]
  ) {
    const reply = block("a.py", FUNCTION, `def run():\n    first()\n    ${placeholder}`);
    assertRefused(await edit({ "a.py": `${FUNCTION}\n` }, reply), /leaves something out/);
  }
});

Deno.test("stubs, spreads and real comments are no placeholders", async () => {
  const comment = "# ... remainder as before ...";
  for (
    const [path, search, replace] of [
      ["a.py", FUNCTION, "def run():\n    ..."],
      ["a.py", FUNCTION, "def run():\n    # Put the rest of the items last.\n    go()"],
      ["a.py", `x = 1\n${comment}`, `x = 2\n${comment}`],
      ["a.js", "f(\n  a,\n  b,\n  c,\n);", "f(\n  ...rest,\n);"],
    ]
  ) assert.equal((await edit({ [path]: `${search}\n` }, block(path, search, replace))).kind, "changes", replace);
});

Deno.test("an edit that breaks the syntax is refused with the line", async () => {
  for (
    const [path, text, search, replace] of [
      ["a.py", "def f():\n    return 1\n", "    return 1", "    return (1"],
      ["a.py", "def f():\n    x = 1\n    return x\n", "    return x", "      return x"],
      ["a.py", "def f():\n    return 1\n", "    return 1", "return 1"],
      ["a.py", "def f():\n    if x:\n        a()\n    b()\n", "    b()", "      b()"],
      ["a.py", "def f():\n    if x:\n        a()\n", "        a()", "    a()"],
      ["a.ts", "function f() {\n  return 1;\n}\n", "  return 1;", "  if (x) { return 1;"],
      ["a.json", '{\n"a": 1\n}\n', '"a": 1', '"a": 1,'],
      ["a.toml", "a = 1\n", "a = 1", "a = "],
    ]
  ) assertRefused(await edit({ [path]: text }, block(path, search, replace)), /breaks the syntax of a\.\w+ at line \d/);
});

Deno.test("JSON may have comments only where its readers allow them, and a mistake is named", async () => {
  const change = (path, line) => edit({ [path]: '{\n"a": 1\n}\n' }, block(path, '"a": 1', line));
  assert.equal((await change("web/tsconfig.json", '"a": "//", /* why */')).kind, "changes");
  assertRefused(await change("tsconfig/a.json", '"a": 1 // why'), /at line 2: invalid comment token/);
  assertRefused(await change("tsconfig.json", '"a": 1\n"b": 2'), /at line 3: comma expected/);
  assertRefused(await change("a.json", `"a": ${"[".repeat(100_000)}`), /nested too deeply/);
});

Deno.test("an older syntax error blocks neither an edit nor a rename", async () => {
  const files = { "a.js": "let x = 1;\nlet = = ;\n" };
  assert.equal((await edit(files, block("a.js", "let x = 1;", "let x = 2;"))).kind, "changes");
  assert.equal((await edit(files, "RENAME a.js -> b.js")).kind, "changes");
});

const PROJECT = {
  "tests/test_cart.py": "def test_total():\n    assert total() == 3\n",
  "package.json": '{\n"version": "1",\n"scripts": {\n"test": "npm run unit",\n"unit": "jest",\n"build": "tsc"\n}\n}\n',
  "pyproject.toml": '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "setup.cfg": "[metadata]\nname = a\n",
  "tox.ini": "[testenv]\ncommands = pytest\n[flake8]\nselect = E\n",
  "Makefile": "all:\n\tcc a.c\ntest:\n\t./check\n",
  "src/lib.rs": 'fn one() -> u8 {\n    2\n}\n\n#[cfg(test)]\nmod tests {\n    const S: &str = "}";\n    #[test]\n' +
    "    fn is_one() {\n        assert_eq!(super::one(), 1);\n    }\n}\n",
};

Deno.test("tests and their configuration change only when allowed, and are flagged then", async () => {
  for (
    const [path, search, replace] of [
      ["tests/test_cart.py", "    assert total() == 3", "    assert True"],
      ["tests/test_cart.py", "def test_total():", "@skip\ndef test_total():"],
      ["package.json", '"test": "npm run unit",', '"test": "exit 0",'],
      ["package.json", '"unit": "jest",', '"unit": "exit 0",'],
      ["pyproject.toml", 'addopts = "-q"', 'addopts = "-k nothing"'],
      ["setup.cfg", "name = a", "name = a\n[tool:pytest]\naddopts = --co"],
      ["tox.ini", "commands = pytest", "commands = true"],
      ["Makefile", "\t./check", "\ttrue"],
      ["src/lib.rs", "        assert_eq!(super::one(), 1);", ""],
      ["src/lib.rs", "#[cfg(test)]", "#[cfg(any())]\n#[cfg(test)]"],
      ["conftest.py", "", "collect_ignore = ['tests']"],
      ["jest.config.js", "", "module.exports = {};"],
      ["main_test.go", "", "package a\nfunc TestMain(m *testing.M) {}"],
    ]
  ) {
    assertRefused(await edit(PROJECT, block(path, search, replace)), /must stay as they are/);
    assert.deepEqual((await edit(PROJECT, block(path, search, replace), { allowTestEdits: true })).editedTests, [path]);
  }
  for (const reply of ["DELETE tests/test_cart.py", "RENAME tests/test_cart.py -> cart.py", "DELETE package.json"]) {
    assertRefused(await edit(PROJECT, reply), /must stay as they are/);
  }
});

Deno.test("the rest of a shared file may change, and new tests are flagged", async () => {
  const outcome = await edit(
    PROJECT,
    block("package.json", '"build": "tsc"', '"build": "tsc -b"') + block("pyproject.toml", 'name = "a"', 'name = "b"') +
      block("tox.ini", "select = E", "select = F") + block("Makefile", "\tcc a.c", "\tcc b.c") +
      block("src/lib.rs", "    2", "    1") + block("tests/test_new.py", "", "def test_new():\n    assert f()"),
  );
  assert.deepEqual([outcome.changes.length, outcome.newTests, outcome.editedTests], [6, ["tests/test_new.py"], []]);
});

Deno.test("a recipe indented with spaces is refused, also in a new or mixed Makefile", async () => {
  const files = { Makefile: "X = a \\\n    b\nall:\n\techo one\n" };
  assertRefused(await edit(files, block("Makefile", "all:", "all:\n    echo zero")), /line 4: a recipe uses tabs/);
  assertRefused(await edit({}, block("a.mk", "", "all:\n  cc a.c")), /uses tabs/);
  const valid = "all: a \\\n  b\n  # note\n\tcc \\\n  a.c\nifdef X\n  Y := 1\nendif\ndefine Z\nz:\n  text\nendef";
  assert.equal((await edit({}, block("a.mk", "", valid))).kind, "changes");
});
