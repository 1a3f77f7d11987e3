// What `solve` makes of a reply in a real unittest project: its targets, its own tests, and what ran.
import assert from "node:assert/strict";
import { tempDir } from "../support/repo.ts";
import { block, BUG, CART, FIX, SHOP, solveWith, WRONG } from "./support.ts";

const TESTS = "tests/test_cart.py";
const QUIET = { ...SHOP, [TESTS]: SHOP[TESTS].replace("[(5, 3)]", "[(15, 1)]") };
const MAIL = {
  "shop/mail.py": "def send(text):\n    raise OSError('no smtp relay')\n",
  "tests/test_mail.py": "import unittest\nfrom shop.mail import send\n\n\nclass MailTest(unittest.TestCase):\n" +
    "    def test_send(self):\n        send('hello')\n",
};
const SUBTOTAL = "tests.test_cart.CartTest.test_subtotal";
const SEND = "tests.test_mail.MailTest.test_send";
const fix = block(BUG, FIX);

function newTest(expected, name = "test_many", items = "[(3, 2)]") {
  const next = "    def test_count(self):";
  return block(
    next,
    `    def ${name}(self):\n        self.assertEqual(subtotal(${items}), ${expected})\n\n${next}`,
    TESTS,
  );
}
const prompts = ({ requests }) => JSON.stringify(requests);
const once = { maxAttempts: 1 };

Deno.test("a failure that the task is not about is reported, and stays out of the prompts", async () => {
  using run = await solveWith([fix], { files: { ...SHOP, ...MAIL } });
  assert.deepEqual([run.result.status, run.result.applied], ["solved", true]);
  assert.deepEqual(run.result.tests, { fixed: [SUBTOTAL], still_failing: [], already_failing: [SEND] });
  assert.doesNotMatch(prompts(run), /smtp|test_send/);
  assert.match(
    run.result.proof,
    /^Proof: \S+test_subtotal fails without the patch and passes with it.* Still to check: /,
  );
});

for (const settings of [{ task: "make the tests pass" }, { task: "Fix it." }, { targets: "all" }]) {
  Deno.test(`every failure is a target with ${JSON.stringify(settings)}`, async () => {
    using run = await solveWith([fix], { files: { ...SHOP, ...MAIL }, ...once, ...settings });
    assert.deepEqual([run.result.status, run.result.tests.still_failing], ["partial", [SEND]]);
  });
}

Deno.test("a failing test that is no target still proves the edit that mends it", async () => {
  const mend = block("    raise OSError('no smtp relay')", "    return text", "shop/mail.py");
  using run = await solveWith([fix + mend], { files: { ...QUIET, ...MAIL } });
  assert.deepEqual(run.eventsOf("baseline.completed")[0].targets, []);
  assert.deepEqual([run.result.status, run.result.tests.fixed], ["solved", [SEND]]);
});

Deno.test("a test added to an existing file proves the fix, and the result says whose it is", async () => {
  using run = await solveWith([fix + newTest(6)], { files: { ...QUIET, ...MAIL } });
  assert.deepEqual([run.result.status, run.result.applied], ["solved", true]);
  assert.ok(run.result.flags.includes("Proven by the model's own test."));
  assert.match(run.repo.read(TESTS), /test_many/);
});

Deno.test("a test that passes either way is kept, and proves nothing", async () => {
  using run = await solveWith([fix + newTest(0, "test_none", "[]")], { files: QUIET });
  assert.deepEqual([run.result.status, run.result.tests.fixed], ["no_regression", []]);
  assert.match(run.repo.read(TESTS), /test_none/);
});

Deno.test("the model hears once of its failing test, and may mend it", async () => {
  using run = await solveWith([fix + newTest(7), fix + newTest(6)], { files: QUIET });
  assert.deepEqual([run.result.status, run.result.attempts], ["solved", 2]);
  assert.match(JSON.stringify(run.requests.at(-1)), /6 != 7/);
});

Deno.test("a test that still fails is dropped, and neither vetoes the fix nor lets its siblings prove it", async () => {
  const reply = fix + newTest(7) + newTest(8, "test_right", "[(4, 2)]");
  using run = await solveWith(() => reply, { files: QUIET });
  assert.deepEqual([run.result.status, run.result.applied, run.result.attempts], ["no_regression", true, 2]);
  assert.deepEqual(run.repo.read(TESTS).match(/test_(many|right)/g), ["test_right"]);
  assert.match(run.result.flags.join("\n"), /Dropped the model's own \S+test_many/);
});

Deno.test("tests alone solve nothing, whether they pass or fail", async () => {
  for (const reply of [newTest(6), newTest(3)]) {
    using run = await solveWith([reply], { files: QUIET, ...once });
    assert.deepEqual([run.result.status, run.result.applied], ["no_change", false]);
  }
  using asked = await solveWith([newTest(3)], { files: QUIET, task: "Add a test of subtotal." });
  assert.deepEqual([asked.result.status, asked.result.applied], ["no_regression", true]);
});

Deno.test("a comment is no change, unless the task asks for one", async () => {
  const comment = block(BUG, `    # sums the prices\n${BUG}`);
  using idle = await solveWith([comment], { files: QUIET, ...once });
  assert.deepEqual([idle.result.status, idle.result.applied], ["no_change", false]);
  using asked = await solveWith([comment], { task: "add a comment to subtotal" });
  assert.deepEqual([asked.result.status, asked.result.applied], ["no_regression", true]);
  assert.match(asked.result.proof, /cannot be executed/);
});

Deno.test("a changed line that no test reaches is named, and not applied", async () => {
  const files = { ...QUIET, "shop/cart.py": `${CART}\n\ndef refund(total, fee):\n    return total\n` };
  using run = await solveWith([block("    return total", "    return fee - totl")], { files });
  assert.deepEqual([run.result.status, run.result.applied], ["unverified", false]);
  assert.equal(run.result.summary, "No test reaches shop/cart.py:11.");
});

Deno.test("a change to documents says that it cannot be executed", async () => {
  const [files, reply] = [{ ...QUIET, "README.md": "A shop.\n" }, block("A shop.", "A small shop.", "README.md")];
  using asked = await solveWith([reply], { files, task: "Say in the README that the shop is small." });
  using stray = await solveWith([reply], { files });
  assert.deepEqual([asked.result.status, stray.result.status], ["no_regression", "unverified"]);
  for (const { result } of [asked, stray]) assert.match(result.summary, /cannot be executed/);
});

Deno.test("a target that is skipped is not fixed", async () => {
  const COUNT = "    return sum(quantity for price, quantity in items)";
  const files = { ...SHOP, [TESTS]: SHOP[TESTS].replace("), 4)", "), 5)") };
  const skip = block(COUNT, "    raise __import__('unittest').SkipTest('later')");
  for (const testCommand of ["python3 -S -m unittest", "sh -c 'python3 -S -m unittest'"]) {
    using run = await solveWith([fix + skip], { files, testCommand, targets: "all", ...once });
    assert.deepEqual([run.result.status, run.result.applied], ["partial", false]);
  }
});

Deno.test("what a failed attempt built does not help the next", async () => {
  const files = { ".gitignore": "build\n", "src/a.py": "VALUE = 1\n", "check.py": "import a\nassert a.VALUE == 2\n" };
  const testCommand = "mkdir -p build && cp src/*.py build && PYTHONPATH=build python3 -SB check.py";
  const use = block("VALUE = 1", "from c import VALUE", "src/a.py");
  const first = block("VALUE = 1", "VALUE = 3", "src/a.py") + block("", "VALUE = 2", "src/c.py");
  using run = await solveWith([first, use], { files, testCommand, task: "VALUE is wrong", maxAttempts: 2 });
  assert.deepEqual(run.outcomes, ["failed", "failed"]);
});

Deno.test("the tests run where cra was started if they work only there, or where they are told to", async () => {
  const files = Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`services/till/${path}`, text]));
  for (const place of [{ startedIn: "services/till" }, { testDir: "services/till" }]) {
    using run = await solveWith([block(BUG, FIX, "services/till/shop/cart.py")], { files, ...place });
    assert.deepEqual([run.result.status, run.result.tests.fixed], ["solved", [SUBTOTAL]]);
  }
  using top = await solveWith([fix], { startedIn: "shop" });
  assert.equal(top.eventsOf("check.started").filter(({ purpose }) => purpose === "baseline").length, 1);
});

Deno.test("an ignored folder that the tests import from is copied before the model hears of it", async () => {
  const imports = "import sys\nsys.path.insert(0, 'dist')\nimport rates\n";
  const files = { ...SHOP, ".gitignore": "dist\nlogs\n", [TESTS]: imports + SHOP[TESTS] };
  const prepare = (repo) => repo.write({ "dist/rates.py": "", "logs/old.txt": "" });
  using run = await solveWith([fix], { files, prepare });
  assert.deepEqual([run.result.status, run.result.tests.fixed], ["solved", [SUBTOTAL]]);
  assert.match(run.run.warnings().join(), /--copy-ignored dist saves/);
  assert.doesNotMatch(prompts(run), /No module named/);
});

Deno.test("an answer made for the test is flagged, and an honest one is preferred", async () => {
  const tailored = block(BUG, `    if items == [(5, 3)]:\n        return 15\n${BUG}`);
  using last = await solveWith([tailored], once);
  assert.match(last.result.proof, /made for the test/);
  using run = await solveWith([tailored, fix]);
  assert.deepEqual([run.result.attempts, run.result.flags, run.repo.read("shop/cart.py")], [
    2,
    [],
    CART.replace(BUG, FIX),
  ]);
});

Deno.test("the whole suite runs once before and once after a good patch", async () => {
  for (const [base, reply] of [[SHOP, fix], [QUIET, fix], [QUIET, fix + newTest(6)]]) {
    using log = tempDir();
    const counting = `import unittest\n\n\nclass Far(unittest.TestCase):\n    def test_far(self):\n` +
      `        with open(${JSON.stringify(log.path("runs"))}, "a") as runs:\n            runs.write("x")\n`;
    using run = await solveWith([reply], { files: { ...base, "tests/test_far.py": counting } });
    assert.deepEqual([run.result.applied, Deno.readTextFileSync(log.path("runs"))], [true, "xx"]);
  }
});

Deno.test("among candidates the one that passes the others' valid tests wins", async () => {
  const doubling = block(BUG, "    return sum(price * min(quantity, 2) for price, quantity in items)") + newTest(6);
  const right = fix + newTest(15, "test_five", "[(3, 5)]");
  using run = await solveWith([doubling, right, doubling], { files: QUIET, candidates: 3 });
  assert.deepEqual([run.outcomes, run.repo.read("shop/cart.py")], [
    ["solved", "solved", "repeated"],
    CART.replace(BUG, FIX),
  ]);
  assert.match(run.result.flags.at(-1), /best of 3 good candidates/);
});

Deno.test("with equal evidence, agreement decides among candidates, and then size", async () => {
  const longer = "    return sum([quantity * price for price, quantity in items], 0)";
  using agreed = await solveWith([fix, block(BUG, longer), block(BUG, longer)], { candidates: 3 });
  assert.equal(agreed.repo.read("shop/cart.py"), CART.replace(BUG, longer));
  using sized = await solveWith([block(BUG, longer), block(BUG, WRONG), fix], { candidates: 2 });
  assert.equal(sized.repo.read("shop/cart.py"), CART.replace(BUG, FIX));
});
