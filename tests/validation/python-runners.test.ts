import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { suiteOf, under } from "./real-runner.ts";

const CASES = `import sys, unittest
class A(unittest.TestCase):
    def test_a_plain(self): pass
    def test_b_subtests(self):
        "Has subtests ... and dots."
        for i in range(3):
            with self.subTest(i=i): self.assertEqual(i, 0)
    def test_c_documented(self):
        "Adds (twice)"
    def test_d_prints(self): sys.stderr.write("noise\\nno newline")
    def test_e_skips(self):
        sys.stderr.write("noise")
        raise unittest.SkipTest("why")
    @unittest.expectedFailure
    def test_f_expected(self): self.fail()
    def test_g_errs(self): raise KeyError("k")
    @unittest.skip("why")
    def test_h_marked(self):
        "Documented."
    def test_i_subtest_skips(self):
        with self.subTest(i=1): self.skipTest("why")
    def test_j_last(self): pass
`;
const OTHER = "import unittest\nclass B(unittest.TestCase):\n    def test_b(self): pass\n";
const outcomesOf = (module, ...others) => ({
  passed: [...under(`${module}.A.test_`, "a_plain", "c_documented", "d_prints", "j_last"), ...others],
  failed: under(`${module}.A.test_`, "b_subtests", "g_errs"),
  skipped: under(`${module}.A.test_`, "e_skips", "f_expected", "h_marked", "i_subtest_skips"),
});

testWith("python3")("unittest names every outcome, and behind a script counts them", async () => {
  using suite = suiteOf({ "test_a.py": CASES, "check.sh": "python3 -m unittest" });
  const { detail } = await suite.reports("python3 -m unittest -f", outcomesOf("test_a"));
  assert.match(detail("test_a.A.test_b_subtests"), /1 != 0/);
  const quiet = await suite.run("sh check.sh");
  assert.deepEqual([quiet.counts, quiet.outcomes.failed], [[4, 4], outcomesOf("test_a").failed]);
});

testWith("python3")("unittest runs single tests and files under the names of the full run", async () => {
  using suite = suiteOf({ "t/__init__.py": "", "t/test_a.py": CASES, "t/test_b.py": OTHER, "t/test_c.py": OTHER });
  for (const [options, top] of [["", "t."], [" discover -s t", ""], [" t/test_a.py t.test_b", "t."]]) {
    await suite.selects(`python3 -m unittest${options}`, [`${top}test_a.A.test_g_errs`]);
    await suite.selectsFiles(`python3 -m unittest${options}`, ["t/test_b.py", "t/helper.py"], [
      `${top}test_b.B.test_b`,
    ]);
  }
});

testWith("python3")("a class that unittest skips or cannot set up, and an early exit, pass nothing", async () => {
  const inSetUp = (name, error) =>
    `class ${name}(unittest.TestCase):\n    @classmethod\n    def setUpClass(c): raise ${error}\n    def test_x(self): pass\n`;
  using suite = suiteOf({
    "test_a.py": OTHER + inSetUp("C", "unittest.SkipTest('no')") + inSetUp("D", "KeyError()"),
    "test_exit.py": `${OTHER}    def test_c(self): __import__("os")._exit(0)\n    def test_d(self): pass\n`,
  });
  await suite.reports("python3 -m unittest test_a", { passed: ["test_a.B.test_b"], failed: ["test_a.D.setUpClass"] });
  await suite.reports("python3 -m unittest test_exit", {
    passed: ["test_exit.B.test_b"],
    skipped: ["test_exit.B.test_c"],
  });
});

testWith("django-admin")("Django's runner is read and narrowed, however it is started", async () => {
  using suite = suiteOf({
    "manage.py":
      "from django.core.management import execute_from_command_line as run\nif __name__ == '__main__': run()\n",
    "conf.py": "SECRET_KEY = 'x'\n",
    "shop/__init__.py": "",
    "shop/tests.py": CASES,
    "shop/test_b.py": OTHER,
  }, { DJANGO_SETTINGS_MODULE: "conf", PYTHONPATH: "." });
  const outcomes = outcomesOf("shop.tests", "shop.test_b.B.test_b");
  await suite.reports("python3 manage.py test --failfast", outcomes);
  await suite.reports("django-admin test --parallel 2 shop", outcomes);
  await suite.selects("python3 -m django test shop", ["shop.tests.A.test_g_errs"]);
  await suite.selectsFiles("python3 manage.py test shop/ -v 0", ["shop/test_b.py"], ["shop.test_b.B.test_b"]);
});

const DOCTESTS = `def good():\n    """\n    >>> 1\n    1\n    """\ndef bad():\n    """\n    >>> 1\n    2\n    """\n`;

testWith("python3", "pytest")("doctests are named by doctest itself and by pytest", async () => {
  using suite = suiteOf({ "calc.py": DOCTESTS });
  const { detail } = await suite.reports("python3 -m doctest calc.py", { passed: ["calc.good"], failed: ["calc.bad"] });
  assert.match(detail("calc.bad"), /Expected:\n +2\nGot:\n +1$/);
  const viaPytest = await suite.run(
    "python3 -m pytest --doctest-modules",
    ({ select }) => select(["calc.py::calc.bad"]),
  );
  assert.deepEqual(viaPytest.ran, ["calc.py::calc.bad"]);
  assert.match(viaPytest.detail("calc.py::calc.bad"), /Expected:/);
});

const PYTEST = {
  "t/test_a.py": `import pytest, subprocess, sys
@pytest.mark.parametrize("case", ["a [b] - c"])
def test_ok(case): print("noise")
def test_skips():
    print("noise")
    pytest.skip("why")
@pytest.mark.xfail(reason="known")
def test_xfail(): assert 0
@pytest.mark.xfail
def test_xpass(): pass
def test_nests(): assert subprocess.call([sys.executable, "-m", "pytest", "inner.py"])
def test_bad(): assert subprocess.call([sys.executable, "-m", "pytest", "inner.py"]) == 0
`,
  "t/test_b.py": "def test_b(): pass\n",
  "inner.py": "def test_inner(): assert 0\ndef test_fine(): pass\n",
  "Makefile": "test:\n\tpython3 -m pytest -qq -ra t\n",
};

testWith("python3", "pytest", "make")("pytest names what it skips, even as a quiet runner behind make", async () => {
  using suite = suiteOf(PYTEST);
  for (const command of ["python3 -m pytest -qq -s t", "make test"]) {
    await suite.reports(command, {
      passed: [...under("t/test_a.py::test_", "ok[a [b] - c]", "nests"), "t/test_b.py::test_b"],
      failed: ["t/test_a.py::test_bad"],
      skipped: under("t/test_a.py::test_", "skips", "xfail", "xpass"),
    });
  }
  await suite.selectsFiles("python3 -m pytest -q t", ["t/test_b.py", "inner.py"], ["t/test_b.py::test_b"]);
});

testWith("python3", "pytest")("under pytest too, a test whose subtest fails or is skipped has not passed", async () => {
  using suite = suiteOf({ "test_a.py": CASES });
  const spelt = Object.entries(outcomesOf("test_a")).map(([outcome, names]) => [
    outcome,
    names.map((name) => name.replace(".A.", ".py::A::")),
  ]);
  await suite.reports("python3 -m pytest", Object.fromEntries(spelt));
});

testWith("python3", "pytest")("a test that ends pytest early has not passed", async () => {
  for (const ending of ["os._exit(0)", "pytest.exit('done', 0)"]) {
    using suite = suiteOf({ "test_a.py": `import os, pytest\ndef test_a(): pass\ndef test_b(): ${ending}\n` });
    await suite.reports("python3 -m pytest", { passed: ["test_a.py::test_a"], skipped: ["test_a.py::test_b"] });
  }
});
