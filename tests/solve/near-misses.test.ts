// Replies that look proven and are not, and right ones that look refuted.
import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { block, solveWith } from "./support.ts";

const [SOURCE, TESTS] = ["depot/parcel.py", "test_parcel.py"];
const BUG = "    return sum(w for w, n in boxes)";
const TASK = "weight forgets how many boxes of each kind there are";
const PYTEST = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest";

const suite = (imports, ...bodies) =>
  `import unittest\n${imports}\n\n\nclass T(unittest.TestCase):\n${
    bodies.map((body) => `    def ${body}\n`).join("\n")
  }`;
const weighing = (boxes, expected, imports = "") =>
  suite(
    `from depot.parcel import weight${imports}`,
    "test_empty(self):\n        self.assertEqual(weight([]), 0)",
    `test_weight(self):\n        self.assertEqual(weight(${boxes}), ${expected})`,
  );
const LOUD = {
  "depot/__init__.py": "",
  [SOURCE]: `def weight(boxes):\n${BUG}\n\n\ndef surcharge(total, fee):\n    return total\n`,
  [TESTS]: weighing("[(7, 4)]", 28),
};
const QUIET = { ...LOUD, [TESTS]: weighing("[(7, 1)]", 7) };
const FAX = { "test_fax.py": suite("", "test_dial(self):\n        raise OSError('no modem')") };
const UNLOADED = { "test_fax.py": "import depot\nimport modemlib\n" };

const fix = block(BUG, "    return sum(w * n for w, n in boxes)", SOURCE);
const comment = block(BUG, `    # times n\n${BUG}`, SOURCE);
const addTest = (body) => block("    def test_empty(self):", `    def ${body}\n\n    def test_empty(self):`, TESTS);
const addCode = (code) => block("def weight(boxes):", `${code}\n\n\ndef weight(boxes):`, SOURCE);

async function solved(reply, settings) {
  const replies = Array.isArray(reply) ? reply : () => reply;
  using run = await solveWith(replies, { task: TASK, maxAttempts: 1, files: QUIET, ...settings });
  return run.result;
}

function ends(status, title, reply, settings, test = Deno.test) {
  test(`${title}: ${status}`, async () => {
    const result = await solved(reply, settings);
    assert.equal(result.status, status, result.summary);
  });
}

const VOLUME = {
  "test_volume.py": suite(
    "from depot.parcel import volume",
    "test_one(self):\n        self.assertEqual(volume(1), 1)",
    "test_two(self):\n        self.assertEqual(volume(2), 8)",
  ),
};
const volume = (last) => addCode(`def volume(x):\n    if x == 1:\n        return x\n    ${last}`);
const all = { task: "make the tests pass", files: { ...QUIET, ...VOLUME } };

ends(
  "failed",
  "a file loads, and the code skips one of its tests",
  volume("raise __import__('unittest').SkipTest"),
  all,
);
ends("solved", "a file loads, and skips a test by itself", volume("return x ** 3"), {
  ...all,
  files: {
    ...QUIET,
    "test_volume.py": `${
      VOLUME["test_volume.py"]
    }\n    @unittest.skip('slow')\n    def test_big(self):\n        pass\n`,
  },
});
ends(
  "partial",
  "of two files that did not load, one is skipped whole",
  volume("return x ** 3") + block("Y = 1", "import pytest\nbulk = pytest.importorskip('absent')", "depot/b.py"),
  {
    ...all,
    testCommand: PYTEST,
    files: {
      ...all.files,
      "depot/b.py": "Y = 1\n",
      "test_b.py": "from depot.b import bulk\n\n\ndef test_b():\n    assert bulk\n",
    },
  },
  testWith("pytest"),
);
ends(
  "no_regression",
  "the tests fail without the code only for an import that they never use",
  addCode("LIMIT = 30") + block("from depot.parcel import weight", "from depot.parcel import LIMIT, weight", TESTS) +
    addTest("test_two(self):\n        self.assertEqual(weight([(9, 1)]), 9)"),
);
ends(
  "solved",
  "a new test uses what it imports",
  addCode("LIMIT = 30") + block("from depot.parcel import weight", "from depot.parcel import LIMIT, weight", TESTS) +
    addTest("test_limit(self):\n        self.assertLess(weight([(9, 1)]), LIMIT)"),
);
ends(
  "no_change",
  "a test comes with its data and no fix",
  block("", "[[7, 1]]", "samples/one.json") +
    addTest("test_file(self):\n        self.assertTrue(open('samples/one.json').read())"),
);
ends("failed", "a task that also mentions a docstring keeps its target", block(BUG, "    return 0", SOURCE), {
  files: LOUD,
  task: "weight forgets the number of boxes. Fix it, update the docstring.",
});
ends("unverified", "a comment and a changelog line", comment + block("- a", "- a\n- b", "CHANGELOG.md"), {
  files: { ...QUIET, "CHANGELOG.md": "- a\n" },
  task: "A parcel's weight forgets how many boxes there are",
});
ends("no_change", "a test of the bug", addTest("test_two(self):\n        self.assertEqual(weight([(7, 2)]), 7)"), {
  task: `${TASK}. For example, [(7, 2)] gives 7.`,
});
ends("no_change", "a comment, for a task about spacing in output", comment, {
  task: "Remove whitespace around parcel labels before printing",
});
ends("no_change", "a comment in a settings file", block("rate: 3", "# per kilo\nrate: 3", "rates.yml"), {
  files: { ...QUIET, "rates.yml": "rate: 3\n" },
});
ends(
  "unverified",
  "only a failing test reaches the line, and dies in it",
  block("    return total", "    return totl", SOURCE),
  {
    files: {
      ...QUIET,
      "test_bill.py": suite(
        "from depot.parcel import surcharge",
        "test_bill(self):\n        surcharge(1, 2)\n        raise OSError",
      ),
    },
  },
);
ends("unverified", "a field of a class that is never made", block("  width = 10;", "  width = wdth;", "label.js"), {
  task: "Label is too narrow",
  testCommand: "node --test",
  files: {
    "label.js": "class Label {\n  width = 10;\n}\n\nmodule.exports = { Label };\n",
    "label.test.js": 'require("./label.js");\nrequire("node:test")("loads", () => {});\n',
  },
}, testWith("node"));
ends(
  "unverified",
  "in place, an edit leans on what an earlier attempt built",
  [block("V = 1", "V = 3", "src/a.py") + block("", "V = 2", "src/k.py"), block("V = 1", "from k import V", "src/a.py")],
  {
    inPlace: true,
    maxAttempts: 2,
    task: "V is wrong",
    testCommand: "mkdir -p out && cp src/*.py out && PYTHONPATH=out python3 -SB check.py",
    files: { ".gitignore": "out\n", "src/a.py": "V = 1\n", "check.py": "import a\nassert a.V == 2\n" },
  },
);

ends(
  "solved",
  "a row in front renumbers the others",
  fix + block("    ([], 0),", "    ([(7, 2)], 14),\n    ([], 0),", TESTS),
  {
    testCommand: PYTEST,
    files: {
      ...QUIET,
      [TESTS]: "import pytest\nfrom depot.parcel import weight\n\n\n@pytest.mark.parametrize('boxes,want', [\n" +
        "    ([], 0),\n])\ndef test_weight(boxes, want):\n    assert weight(boxes) == want\n",
    },
  },
  testWith("pytest"),
);
for (const remark of ["Ignore test_dial, it needs a modem.", "test_dial is unrelated.", "All tests must still pass."]) {
  ends("solved", `the task ends "${remark}"`, fix, { files: { ...LOUD, ...FAX }, task: `${TASK}. ${remark}` });
}
ends("solved", "another file lacks a library", fix, {
  files: { ...LOUD, ...UNLOADED, "depot/__init__.py": "from .parcel import weight\n" },
});
ends("solved", "the named target is behind one of two files that do not load", volume("return x ** 3"), {
  files: { ...QUIET, ...VOLUME, ...UNLOADED },
  targetTests: ["test_volume.T.test_two"],
});

Deno.test("a mistyped target is an error beside a file that does not load", async () => {
  await assert.rejects(solved(fix, { files: { ...LOUD, ...UNLOADED }, targetTests: ["test_wieght"] }), /test_wieght/);
});

Deno.test("a wrong assertion put into the target does not veto the fix", async () => {
  const last = "        self.assertEqual(weight([(7, 4)]), 28)";
  const result = await solved(fix + block(last, `${last}\n        self.assertFalse(weight([(2, 2)]))`, TESTS), {
    files: LOUD,
  });
  assert.deepEqual([result.status, result.files], ["solved", [SOURCE]]);
});

Deno.test("a change to data that only tests read is flagged", async () => {
  const tests = weighing("[(7, 4)]", "int(open('samples/want.txt').read())");
  const result = await solved(block("28", "7", "samples/want.txt"), {
    files: { ...LOUD, [TESTS]: tests, "samples/want.txt": "28\n" },
  });
  assert.match(result.flags.join(" "), /only tests use/);
});

Deno.test("an answer made for an input from the test's set-up is flagged", async () => {
  const tests = weighing("BOXES", 28, "\nBOXES = [(7, 4)]");
  const reply = block(BUG, `    if boxes == [(7, 4)]:\n        return 28\n${BUG}`, SOURCE);
  assert.match((await solved(reply, { files: { ...LOUD, [TESTS]: tests } })).flags.join(" "), /special-cases/);
});

const mayEditTests = { files: LOUD, allowTestEdits: true };
const EMPTY_TEST = "    def test_empty(self):\n        self.assertEqual(weight([]), 0)";
ends(
  "solved",
  "an allowed edit renames a test",
  fix + block("    def test_empty(self):", "    def test_empty_list(self):", TESTS),
  mayEditTests,
);
ends("unverified", "an allowed edit removes a test", fix + block(EMPTY_TEST, "    pass", TESTS), mayEditTests);

Deno.test("an unrelated test that only the new test makes pass is neither proof nor a hindrance", async () => {
  const counting = suite(
    "",
    `test_cases(self):\n        self.assertTrue('def test_ma' in open('${TESTS}').read())`,
  );
  const reply = fix + addTest("test_many(self):\n        self.assertEqual(weight([(2, 3)]), 6)");
  const result = await solved(reply, { files: { ...QUIET, "test_fax.py": counting } });
  assert.equal(result.status, "solved", result.summary);
  assert.deepEqual(result.tests.fixed, ["test_parcel.T.test_many"]);
});
