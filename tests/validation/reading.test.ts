import assert from "node:assert/strict";
import { distillFailures } from "../../src/validation/distill.ts";
import { cargo } from "../../src/validation/runners/cargo.ts";
import { dotnet } from "../../src/validation/runners/dotnet.ts";
import { jest } from "../../src/validation/runners/jest.ts";
import { fileOfTest, titleOfTest } from "../../src/validation/runners/names.ts";
import { pytest } from "../../src/validation/runners/pytest.ts";
import { unittest } from "../../src/validation/runners/unittest.ts";
import { vitest } from "../../src/validation/runners/vitest.ts";
import { isNamed, namedInTask } from "../../src/validation/targets.ts";
import { readTestCommand } from "../../src/validation/test-command.ts";
import { tempDir } from "../support/repo.ts";

const JEST_OPTIONS = "--verbose --bail=0 --reporters=default";

function read(runner, output) {
  const reader = runner.createReader();
  for (const line of output.split("\n")) reader.read(line);
  const { tests, passed } = reader.finish();
  const summary = ({ name, outcome, whole, detail }) =>
    `${outcome}${whole ? "!" : ""} ${name} ${detail?.join("").trim() ?? ""}`.trim();
  return [passed, ...tests.map(summary)];
}

Deno.test("Jest's tree, its explanations and its closing summary make one result for each test", () => {
  const failures =
    "  ● cart › tax › adds\n\n    Expected: 2\n\nFAIL bad.test.js\n  ● Test suite failed to run\n\n    No module\n";
  const output = `FAIL shop.test.js (5.1 s)
  ✓ top (1 ms)
  cart
    ○ skipped later
    tax
      ✕ adds (24 ms)

${failures}
Summary of all failing tests
FAIL shop.test.js
${failures}
Test Suites: 2 failed, 2 total
Tests:       1 failed, 1 skipped, 1 passed, 3 total`;
  assert.deepEqual(read(jest, output), [
    1,
    "passed shop.test.js > top",
    "skipped shop.test.js > cart > later",
    "failed shop.test.js > cart > tax > adds Expected: 2",
    "failed! bad.test.js No module",
  ]);
});

Deno.test("Vitest's tests and failed suites are read", () => {
  const output = ` × shop.test.js > cart > adds 12ms
   → expected 3 to be 2
 ✓ shop.test.js > zero 1ms
⎯⎯⎯ Failed Suites 1 ⎯⎯⎯
 FAIL  bad.test.js [ bad.test.js ]
Error: No module
⎯⎯⎯ Failed Tests 1 ⎯⎯⎯
 FAIL  shop.test.js > cart > adds
AssertionError: expected 3 to be 2
⎯⎯⎯[2/2]⎯
      Tests  1 failed | 1 passed (2)`;
  assert.deepEqual(read(vitest, output), [
    1,
    "failed shop.test.js > cart > adds AssertionError: expected 3 to be 2",
    "passed shop.test.js > zero",
    "failed! bad.test.js Error: No module",
  ]);
});

Deno.test("quiet Cargo gives failures and a count, and a doctest's name has no line", () => {
  const output = `..F
failures:

---- src/lib.rs - add (line 12) stdout ----
left: 1

failures:
    src/lib.rs - add (line 12)

test result: FAILED. 2 passed; 1 failed; 0 ignored`;
  assert.deepEqual(read(cargo, output), [2, "failed src/lib.rs - add left: 1"]);
});

Deno.test("unittest's spelling up to Python 3.10 is read, where a failed subtest ends no line", () => {
  const output = `test_a (m.A) ... test_b (m.A)
Documented. ... test_c (m.A) ... ok
skipped 'the next class'
add (calc)
Doctest: calc.add ... ok

${["a", "b"].map((name) => `${"=".repeat(70)}\nFAIL: test_${name} (m.A) (i=1)\nboom`).join("\n")}
Ran 4 tests in 0.001s

FAILED (failures=2, skipped=1)`;
  assert.deepEqual(read(unittest, output), [
    2,
    "failed m.A.test_a boom",
    "failed m.A.test_b boom",
    "passed m.A.test_c",
    "passed calc.add",
  ]);
});

Deno.test("a pytest run in a failed test's output is not read, even if it is quiet or never ends", () => {
  const output = `=== test session starts ===
a.py::test_a FAILED [ 50%]
a.py::test_b PASSED [100%]
=== FAILURES ===
___ test_a ___
boom
=== short test summary info ===
PASSED inner.py::test_x
1 passed in 0.01s
=== test session starts ===
inner.py::test_y PASSED
=== short test summary info ===
FAILED a.py::test_a
PASSED a.py::test_b
=== 1 failed, 1 passed in 0.1s ===`;
  assert.deepEqual(read(pytest, output), [1, "failed a.py::test_a boom", "passed a.py::test_b"]);
});

Deno.test("dotnet's tests are named when it is verbose, and counted when it is not", () => {
  const named = '  Failed A.Rows(a: "x [1]") [1 s]\n  Error Message:\n   boom\n  Skipped A.Later\n';
  const expected = ['failed A.Rows(a: "x [1]") boom', "skipped A.Later"];
  assert.deepEqual(read(dotnet, `${named}  Passed A.Ok [< 1 ms]\nTotal tests: 3`), [1, ...expected, "passed A.Ok"]);
  const totals = "Failed!  - Failed:     1, Passed:     2, Skipped:     1, Total:     4";
  assert.deepEqual(read(dotnet, named + totals), [2, ...expected]);
});

Deno.test("a reported name gives the test's file and its title", () => {
  const expected = {
    "t/test_a.py::A::test_x[a.b::c]": ["t/test_a.py", "test_x"],
    "shop.tests.A.test_x": ["apps/shop/tests.py", "test_x"],
    "shop.cart.add": ["apps/shop/cart.py", "add"],
    "web/a.test.js > cart > adds (twice)": ["web/a.test.js", "adds (twice)"],
    "a.CartTest$Tax > rows(int)[1]": ["src/test/java/a/CartTest.java", "rows"],
    'Shop.Tests.TillTests.Opens(a: "x.y")': ["test/Shop.Tests/TillTests.cs", "Opens"],
    "App\\Tests\\BagTest::testRows with data set #0": ["tests/BagTest.php", "testRows"],
    "example.com/shop > TestAdd/small": [undefined, "TestAdd"],
    "shop > TestAdd": [undefined, "TestAdd"],
    "cart > adds": [undefined, "adds"],
    "tests::adds": [undefined, "adds"],
    "demo::more > tests::adds": [undefined, "adds"],
  };
  const paths = ["apps/shop/__init__.py", ...Object.values(expected).flatMap(([file]) => file ?? [])];
  for (const [name, parts] of Object.entries(expected)) {
    assert.deepEqual([fileOfTest(name, paths), titleOfTest(name)], parts, name);
  }
});

Deno.test("a selection by file narrows the command, and never widens it", () => {
  const files = {
    "pytest.ini": "[pytest]\ntestpaths = t\n",
    "t/test_a.py": "",
    "t/own/pytest.ini": "",
    "t/runtests.py": "import django\nadd('modules', nargs='*')\nadd('--verbosity')\n",
    "runtests.py": "import pytest\n",
    "package.json": '{ "scripts": { "test": "jest src" } }',
  };
  using root = tempDir(files);
  const java = "src/test/java/a/CartTest.java";
  for (
    const [command, file, expected] of [
      ["pytest -q --cov t t > log", "t/test_new.py", /^pytest -q --cov t > log .* t\/test_new\.py$/],
      ["pytest t/test_a.py::A", "t/test_a.py", / t\/test_a\.py::A$/],
      ["cd t && python runtests.py a b --parallel 1", "t/b/tests.py", /runtests\.py --parallel 1 \S+ b\.tests$/],
      ["./mvnw -q verify", java, /-Dtest=a\.CartTest,/],
      ["./gradlew :app:test", `app/${java}`, /--tests a\.CartTest$/],
      ["dotnet test", "t/TillTests.cs", /--filter 'FullyQualifiedName~TillTests'$/],
      ["pytest", "other/test_b.py"],
      ["pytest", "t/conftest.py"],
      ["pytest", "t/own/test_b.py"],
      ["pytest --ignore=t/slow", "t/slow/test_b.py"],
      ["pytest $FILES", "t/test_a.py"],
      ["python t/runtests.py a b", "t/c/tests.py"],
      ["python runtests.py", "t/test_a.py"],
      ["npm test", "src/a.test.js"],
      ["go test ./a/...", "b/b_test.go"],
      ["mvn test -Dtest=Other", java],
      ["./gradlew check", java],
      ["make test", "t/test_a.py"],
    ]
  ) {
    const selected = readTestCommand(command, root.root, Object.keys(files)).selectFiles([file]);
    expected ? assert.match(selected, expected) : assert.equal(selected, undefined, command);
  }
});

Deno.test("variables are added to the user's own, and only where the runner is out of reach", () => {
  const variables = (command) => readTestCommand(command, "/", ["a.py"]).variables({ PYTEST_ADDOPTS: "-m fast" });
  assert.match(variables("make test").PYTEST_ADDOPTS, /^-m fast -r/);
  assert.equal(variables("pytest && flake8").PYTEST_ADDOPTS, undefined);
});

Deno.test("a project's own Jest reporters are never replaced", () => {
  for (
    const [reporters, added] of [
      ['["default", ["jest-junit", { outputDirectory: "out" }]]', ""],
      ['[["./own.js", { a: "b" }]]', ""],
      ["process.env.CI ? ci : local", ""],
      ['["jest-junit"]', " --reporters=default --reporters=jest-junit"],
    ]
  ) {
    using root = tempDir({ "jest.config.js": `module.exports = {\n  reporters: ${reporters},\n};` });
    assert.equal(readTestCommand("jest", root.root, ["jest.config.js"]).full, `jest --verbose --bail=0${added}`);
  }
});

Deno.test("arguments go where the runner gets them, and nowhere if that is unsure", () => {
  const scripts = (scripts) => JSON.stringify({ scripts });
  using root = tempDir({
    "package.json": scripts({ test: "tsc && jest", late: "jest && tsc", files: "node --test a.js" }),
    "a/package.json": scripts({ test: "vitest run" }),
  });
  const command = (text) => readTestCommand(text, root.root, ["a/package.json", "package.json"]);
  const expected = {
    "npm test": `npm test -- ${JEST_OPTIONS}`,
    "yarn test": `yarn test ${JEST_OPTIONS}`,
    "npm test --workspaces": "npm test --workspaces -- --reporter=verbose --bail=0",
    "vitest --bail 1": "vitest --bail 1 --reporter=verbose",
    "cd a && X='a; b' npx -y jest 2>&1 | cat": `cd a && X='a; b' npx -y jest 2>&1 ${JEST_OPTIONS} | cat`,
    "cargo test -- --nocapture": "cargo test --no-fail-fast -- --nocapture",
    "node --test a.js": "node --test --test-reporter=tap a.js",
  };
  for (const [given, full] of Object.entries(expected)) assert.equal(command(given).full, full);
  for (
    const given of ["npm run late", "npm run files", "pip install pytest", "make jest", "echo 'x; jest'", "jest # c"]
  ) {
    assert.deepEqual([command(given).full, command(given).select(["a"])], [given, undefined]);
  }
  assert.equal(
    command("jest").select(["a.js > it's $(x)"]),
    String.raw`jest ${JEST_OPTIONS} -t '(it'\''s \$\(x\))$' a.js`,
  );
});

Deno.test("a file with brackets in its path is selected as a pattern for Jest, and as it is for Vitest", () => {
  const file = "app/(shop)/[id].test.js";
  const selected = (runner) => runner.selectTests([`${file} > adds`], { text: "" }).add.at(-1);
  assert.match(file, new RegExp(selected(jest)));
  assert.equal(selected(vitest), file);
});

Deno.test("a task names a test by its title or file, never by a common word", () => {
  const tests = [
    "t/test_a.py::test_total[1]",
    "t/test_a.py::test_total_tax",
    "cart > total",
    "m > TestAdd/x",
    "rounds half up",
  ];
  const named = (task) => namedInTask(tests, task).map((name) => tests.indexOf(name));
  assert.deepEqual(named("make `test_total` pass"), [0]);
  assert.deepEqual(named("The total is wrong; fix `total`. Make the tests pass."), []);
  assert.deepEqual(named('the "total" test and TestAdd fail, as does "rounds half up"'), [2, 3, 4]);
  assert.deepEqual(named("see t/test_a.py"), [0, 1]);
  assert.deepEqual(tests.map((name) => isNamed(name, "t/test_a.py::test_total")), [true, false, false, false, false]);
});

Deno.test("a long failure keeps its error and innermost frame, drops libraries, and is told once", () => {
  const frames = Array.from({ length: 80 }, (_, n) => [`app/f${n}.py:${n}: in f${n}`, `    return f${n + 1}()`]).flat();
  const detail = [...frames, "/x/site-packages/lib.py:1: in get", "    library_code()", "E   KeyError: 'k'"];
  const { failure: text } = distillFailures(
    ["a", "b"].map((name) => ({ name, outcome: "failed", detail })),
    () => undefined,
  );
  assert.match(text, /^FAILED a\napp\/f0\.py[^]*cut[^]*in f79\n +return f80\(\)\nE {3}KeyError: 'k'\n\nFAILED b$/);
  assert.ok(text.length < 1_300);
});
