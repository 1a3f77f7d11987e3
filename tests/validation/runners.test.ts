// Each runner is run for real, on a project with one bug.
import assert from "node:assert/strict";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { project } from "../workspace/support.ts";

const selected = (app) => app.checks().find(({ purpose }) => purpose === "targets")?.command;

function shell(cwd, script) {
  const { success, stdout, stderr } = new Deno.Command("sh", { args: ["-c", script], cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

const PYTHON = "def add(a, b):\n    return a - b\n\ndef one():\n    return 1\n";

testWith("python3", "pytest")("pytest names every test despite -q and -x, and runs the targets first", async () => {
  await using app = project({
    "calc.py": PYTHON,
    "test_broken.py": "import absent\n",
    "test_calc.py": `import pytest
from calc import *
class TestAdd:
    @pytest.mark.parametrize("case", ["a - b"])
    def test_sum(self, case):
        assert add(1, 2) == 3
def test_one():
    assert one() == 1
`,
  });
  const validator = await app.validator("python3 -m pytest -qx", { task: "test_sum fails" });
  const { failing, passed, failure } = await validator.baseline();
  assert.deepEqual([failing, passed], [["test_calc.py::TestAdd::test_sum[a - b]", "test_broken.py"], 1]);
  assert.match(failure, /test_calc\.py:6: in test_sum\n +assert add\(1, 2\) == 3\nE +assert -1 == 3/);
  // The same size, within the same second: stale bytecode would hide it.
  assert.equal((await validator.validate([app.edit("calc.py", "a - b", "a + b")])).status, "solved");
  assert.match(selected(app), /-k test_sum$/);
});

testWith("python3", "pytest")("pytest behind a script is judged by its failures and counts", async () => {
  await using app = project({
    "calc.py": PYTHON,
    "check.sh": "python3 -m pytest -q",
    "test_calc.py": "from calc import *\ndef test_sum(): assert add(1, 2) == 3\ndef test_one(): assert one() == 1\n",
  });
  const verdict = await (await app.validator("sh check.sh")).validate([
    app.edit("calc.py", /a - b([^]*)1/, "a + b$1 2"),
  ]);
  assert.deepEqual([verdict.cause, verdict.broken], ["regression", ["test_calc.py::test_one"]]);
});

for (const [place, inside] of [["inside", true], ["outside", false]]) {
  testWith("python3")(`editable installs in an environment ${place} the checkout lead to the copy`, async () => {
    await using app = project({
      "src/calc/__init__.py": "ONE = 1\n",
      "lib/mapped.py": "TWO = 2\n",
      "tests/test_it.py": `import unittest, calc, mapped
class T(unittest.TestCase):
    def test_one(self): self.assertEqual(calc.ONE, 1)
    def test_two(self): self.assertEqual(mapped.TWO, 2)
`,
    });
    using elsewhere = tempDir();
    const venv = inside ? app.path(".venv") : elsewhere.root;
    const packages = shell(app.root, `python3 -m venv --without-pip ${venv} && echo ${venv}/lib/*/site-packages`);
    const installed = {
      [`${packages}/calc.pth`]: `${app.path("src")}\nimport __editable___mapped_finder\n`,
      [`${packages}/__editable___mapped_finder.py`]: `import sys, importlib.util as util
MAPPING = {"mapped": "${app.path("lib/mapped.py")}"}
class Finder:
    def find_spec(name, path=None, target=None):
        return util.spec_from_file_location(name, MAPPING[name]) if name in MAPPING else None
sys.meta_path.append(Finder)
`,
      [`${venv}/bin/check`]: `#!${venv}/bin/python\nimport unittest\nunittest.main(None)\n`,
    };
    for (const [path, text] of Object.entries(installed)) Deno.writeTextFileSync(path, text, { mode: 0o755 });
    // Inside, the rewritten files must be enough without the start-up hook.
    const command = inside ? "env -u PYTHONPATH .venv/bin/check" : "PYTHONPATH=tests check";
    const extraEnv = { PATH: `${venv}/bin:${Deno.env.get("PATH")}` };
    const validator = await app.validator(`${command} discover -s tests`, { extraEnv });
    const verdict = await validator.validate([
      app.edit("lib/mapped.py", "2", "3"),
      app.edit("src/calc/__init__.py", "1", "3"),
    ]);
    assert.deepEqual(verdict.broken, ["test_it.T.test_one", "test_it.T.test_two"]);
    assert.match(verdict.failure, /AssertionError: 3 != 1/);
  });
}

const NODE_PROJECT = {
  ".gitignore": "node_modules\n",
  "package.json": '{ "scripts": { "test": "node --test" } }',
  "packages/tax/index.js": "exports.tax = (n) => n * 3;\n",
  "packages/shop/shop.test.js": `const { describe, it } = require("node:test");
const assert = require("node:assert/strict");
const { tax } = require("@demo/tax");
describe("cart", () => {
  it("adds # (twice)", () => {
    assert.equal(tax(10), 20);
  });
  it("is free when empty", () => assert.equal(tax(0), 0));
});
`,
};

function nodeProject() {
  const app = project(NODE_PROJECT);
  Deno.mkdirSync(app.path("node_modules/@demo"), { recursive: true });
  Deno.symlinkSync("../../packages/tax", app.path("node_modules/@demo/tax"));
  return app;
}

testWith("npm")("node:test is read through npm, and a workspace link resolves inside the copy", async () => {
  await using app = nodeProject();
  const validator = await app.validator("npm test");
  const verdict = await validator.validate([app.edit("packages/tax/index.js", "3", "4")]);
  assert.deepEqual(verdict.stillFailing, ["cart > adds # (twice)"]);
  assert.match(
    verdict.failure,
    /40 !== 20[^]*packages\/shop\/shop\.test\.js:6:\d+\)\n +> assert\.equal\(tax\(10\), 20\);/,
  );
  assert.doesNotMatch(verdict.failure, /node:internal|\/copy\//);
  assert.deepEqual(app.checks().map(({ purpose }) => purpose), ["baseline", "targets"]);
});

for (const reporter of ["tap", "spec"]) {
  Deno.test(`node:test's ${reporter} output shows a fix, a file that cannot load, and an early exit`, async () => {
    await using app = nodeProject();
    const validator = await app.validator(`node --test --test-reporter=${reporter} packages/shop/shop.test.js`);
    const judge = (from, to) => validator.validate([app.edit("packages/tax/index.js", from, to)]);
    assert.match((await validator.baseline()).failure, /30 !== 20/);
    assert.deepEqual((await judge("3", "2")).fixed, ["cart > adds # (twice)"]);
    const crash = await judge(/^/, "missing();");
    assert.deepEqual(crash.broken, ["packages/shop/shop.test.js"]);
    assert.match(crash.failure, /ReferenceError: missing is not defined/);
    assert.notEqual((await judge(/^/, "process.exit(0);")).status, "solved");
  });
}

Deno.test("Deno's tests are named by file, with the failure of a step", async () => {
  await using app = project({
    "calc.js": "export const two = 3;\n",
    "calc.test.js": `import { two } from "./calc.js";
Deno.test("sums (a|b)", (t) => t.step("inner", () => { if (two !== 2) throw new Error("got " + two); }));
Deno.test("other", () => console.log("noise"));
`,
  });
  const validator = await app.validator(`${Deno.execPath()} test --no-check`);
  const { failing, passed, failure } = await validator.baseline();
  assert.deepEqual([failing, passed], [["calc.test.js > sums (a|b)"], 1]);
  assert.match(failure, /Error: got 3/);
  assert.equal((await validator.validate([app.edit("calc.js", "3", "2")])).status, "solved");
  assert.deepEqual(app.run.events.filter(({ purpose }) => purpose === "targets").at(-1).passed, 1);
});

testWith("go")("Go's subtests are named, and a build error is shown as a regression", async () => {
  await using app = project({
    "go.mod": "module demo\n\ngo 1.20\n",
    "calc.go": "package demo\n\nfunc Add(a, b int) int { return a - b }\n",
    "calc_test.go": `package demo
import "testing"
func TestZero(t *testing.T) {}
func TestAdd(t *testing.T) {
	t.Run("small", func(t *testing.T) {
		if got := Add(1, 2); got != 3 { t.Errorf("got %d", got) }
	})
}
`,
  });
  const validator = await app.validator("go test -vet=off ./...");
  const { failing, failure } = await validator.baseline();
  assert.deepEqual(failing, ["demo > TestAdd/small"]);
  assert.match(failure, /calc_test\.go:6: got -1\n +> if got := Add\(1, 2\)/);
  const broken = await validator.validate([app.edit("calc.go", "a - b", "a + c")]);
  assert.deepEqual(broken.broken, ["demo"]);
  assert.match(broken.failure, /undefined: c/);
  assert.equal((await validator.validate([app.edit("calc.go", "a - b", "a + b")])).status, "solved");
});

testWith("cargo")("Cargo's tests are named, and rebuilt for each state of the files", async () => {
  await using app = project({
    "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a - b }
#[test]
fn adds() {
    assert_eq!(add(1, 2), 3);
}
#[test]
fn zero() {}
`,
  });
  const validator = await app.validator("cargo test --offline");
  const { failing, passed, failure } = await validator.baseline();
  assert.deepEqual([failing, passed], [["adds"], 1]);
  assert.match(failure, /> assert_eq!\(add\(1, 2\), 3\);[^]*left: -1/);
  assert.equal((await validator.validate([app.edit("src/lib.rs", "a - b", "a + b")])).status, "solved");
  assert.match(selected(app), /-- adds$/);
});

Deno.test("JUnit XML is read where a build writes it, and a stale report is not", async () => {
  await using app = project({
    "pom.xml": "",
    "value": "1",
    "junit.xml": '<testsuite><testcase name="stale"><failure/></testcase></testsuite>',
    "build.sh": `mkdir -p target/surefire-reports
grep -q 2 value || failure='<failure message="a > b"><![CDATA[expected <2> </testcase>]]> &amp; got 1</failure>'
echo "<testsuite><testcase classname='a.CalcTest' name='adds'>$failure</testcase><testcase name='zero'/>
<testcase name='later'><skipped/></testcase></testsuite>" > target/surefire-reports/TEST-a.xml
[ -z "$failure" ]`,
  });
  const validator = await app.validator("sh build.sh");
  const { passed, failure } = await validator.baseline();
  assert.deepEqual([passed, failure], [1, "FAILED a.CalcTest > adds\nexpected <2> </testcase> & got 1"]);
  assert.equal((await validator.validate([app.edit("value", "1", "2")])).status, "solved");
});

Deno.test("a JUnit report that is cut off gives its finished tests, without their colours", async () => {
  await using app = project({
    "cut": '<testsuite><testcase name="a"><failure>&#27;[31mred&#27;[0m</failure></testcase><testcase name="b">',
  });
  const { passed, failure } = await (await app.validator("cp cut junit.xml; false")).baseline();
  assert.deepEqual([passed, failure], [0, "FAILED a\nred"]);
});

testWith("python3", "pytest")("the JUnit XML of a real runner names its tests where its output does not", async () => {
  await using app = project({
    "calc.py": PYTHON,
    "test_calc.py":
      "from calc import *\ndef test_add():\n    assert add(2, 1) == 3\ndef test_one():\n    assert one()\n",
    "check.sh": "python3 -m pytest --junitxml=junit.xml > /dev/null",
  });
  const validator = await app.validator("sh check.sh");
  const { passed, targets, failure } = await validator.baseline();
  assert.deepEqual([passed, targets], [1, ["test_calc > test_add"]]);
  assert.match(failure, /assert 1 == 3/);
  assert.equal((await validator.validate([app.edit("calc.py", "a - b", "a + b")])).status, "solved");
  const broken = await validator.validate([app.edit("calc.py", "return 1", "return 0")]);
  assert.deepEqual(broken.broken, ["test_calc > test_one"]);
});

testWith("python3", "pytest")(
  "a package that is not installed is the environment's fault, one not yet written is not",
  async () => {
    await using app = project({
      "src/calc/__init__.py": PYTHON,
      "pyproject.toml": '[project]\nname = "report"\ndependencies = ["left-pad>=1"]\n',
      ...Object.fromEntries(["calc", "left_pad", "report"].map((name) => [`test_${name}.py`, `import ${name}\n`])),
    });
    const baseline = async (name) => await (await app.validator(`python3 -m pytest test_${name}.py`)).baseline();
    await assert.rejects(baseline("calc"), { kind: "validation", hint: /PYTHONPATH=src/ });
    await assert.rejects(baseline("left_pad"), { kind: "validation", hint: /Install left_pad/ });
    assert.equal((await baseline("report")).targets.length, 1);
  },
);

testWith("node")("a node:test file that exits before its tests is not fixed, while a plain script can be", async () => {
  const status = async (test, lib) => {
    await using app = project({ "lib.js": "throw 1;", "a.test.js": `require("./lib.js");\n${test}` });
    return (await (await app.validator("node --test")).validate([app.edit("lib.js", "throw 1;", lib)])).status;
  };
  assert.equal(await status('require("node:test")("fails", () => { throw 1; });', "process.exit(0);"), "unverified");
  assert.equal(await status('require("assert").ok(true);', "// mended"), "solved");
});

for (const command of ["python3 -m unittest", "python3 -m pytest -qq"]) {
  for (const [place, given] of [["", command], [" behind make", "make test"]]) {
    testWith("python3", "pytest", "make")(
      `under ${command}${place}, a target that skips or exits is not fixed`,
      async () => {
        await using app = project({
          "calc.py": "import os, unittest\ndef one(): return 0\ndef two(): return 0\n",
          "test_calc.py": `import unittest, calc
class T(unittest.TestCase):
    def test_one(self): self.assertEqual(calc.one(), 1)
    def test_two(self): self.assertEqual(calc.two(), 2)
`,
          "Makefile": `test:\n\t${command}\n`,
        });
        const validator = await app.validator(given, { task: "Make the tests pass." });
        const statusWith = async (two) =>
          (await validator.validate([app.edit("calc.py", /return 0([^]*)return 0/, `return 1$1${two}`)])).status;
        assert.notEqual(await statusWith("raise unittest.SkipTest()"), "solved");
        assert.notEqual(await statusWith("os._exit(0)"), "solved");
        assert.equal(await statusWith("return 2"), "solved");
      },
    );
  }
}
