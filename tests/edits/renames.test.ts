import assert from "node:assert/strict";
import { editOutcome } from "../../src/edits/outcome.ts";
import { block, CART, SHOP, solveWith } from "../solve/support.ts";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { assertRefused, changeOf, scopeOf } from "./support.ts";

/** Each value of `edits` and `earlier` is a file's new text, a function of its old one, or undefined to delete it. */
async function guard(files, edits, earlier = {}) {
  const textOf = (path, edit) => typeof edit === "function" ? edit(files[path]) : edit;
  const earlierChanges = Object.entries(earlier).map(([path, edit]) => changeOf(path, files[path], textOf(path, edit)));
  using folder = tempDir({ ...files, ...Object.fromEntries(earlierChanges.map(({ path, after }) => [path, after])) });
  return await editOutcome(scopeOf(folder.root, Object.keys(files), { earlierChanges }), async (draft) => {
    for (const [path, edit] of Object.entries(edits)) await draft.put(changeOf(path, undefined, textOf(path, edit)));
  });
}

const sed = (from, to) => (text) => text.replaceAll(from, to);
const then = (...edits) => (text) => edits.reduce((result, edit) => edit(result), text);
const RENAME = sed("subtotal", "net_sum");
const [SOURCE, TEST] = ["shop/cart.py", "tests/test_cart.py"];
const assertWeakens = (outcome) => assertRefused(outcome, /must stay as they are/);

function assertFollows(outcome, paths) {
  assert.equal(outcome.kind, "changes", outcome.feedback);
  assert.deepEqual(outcome.editedTests, paths);
}

Deno.test("a test may follow a rename, with its own name too, and is flagged for it", async () => {
  const outcome = await guard(SHOP, { [SOURCE]: RENAME, [TEST]: RENAME });
  assertFollows(outcome, [TEST]);
  assert.deepEqual(outcome.notes, ["The tests in tests/test_cart.py follow the rename of `subtotal` to `net_sum`."]);
  assert.deepEqual(outcome.newTests, []);
});

Deno.test("a test may follow in later edits, bit by bit, and grow meanwhile", async () => {
  const importOnly = (text) => text.replace("subtotal", "net_sum");
  assertFollows(await guard(SHOP, { [TEST]: importOnly }, { [SOURCE]: RENAME }), [TEST]);
  const grown = (text) => `${RENAME(text)}\n    def test_empty(self):\n        self.assertEqual(net_sum([]), 0)\n`;
  assertFollows(await guard(SHOP, { [TEST]: grown }, { [SOURCE]: RENAME, [TEST]: importOnly }), [TEST]);
  assertWeakens(await guard(SHOP, { [TEST]: RENAME }));
});

Deno.test("the old name may stay if it only passes its callers on", async () => {
  const keeping = (rest) => guard(SHOP, { [SOURCE]: (text) => `${RENAME(text)}\n\n${rest}\n`, [TEST]: RENAME });
  assertFollows(await keeping("subtotal = net_sum"), [TEST]);
  assertFollows(await keeping(`def subtotal(items):\n    warnings.warn("old")\n    return net_sum(items)`), [TEST]);
  assertWeakens(await keeping("def subtotal(items):\n    return net_sum(items) + 1"));
  assertWeakens(await keeping(CART.split("\n\n")[0]));
});

Deno.test("a test may follow a module's new name, and a definition to another module", async () => {
  const moved = sed("shop.cart", "shop.basket");
  assertFollows(await guard(SHOP, { [SOURCE]: undefined, "shop/basket.py": CART, [TEST]: moved }), [TEST]);
  const [first, second] = CART.split("\n\n\n");
  const importing = (module) => sed("count_items, subtotal", `count_items\nfrom shop.${module} import subtotal`);
  const files = { ...SHOP, "shop/oracle.py": "def subtotal(items):\n    return 15\n" };
  const split = { [SOURCE]: second, "shop/sums.py": `${first}\n` };
  assertFollows(await guard(files, { ...split, [TEST]: importing("sums") }), [TEST]);
  assertWeakens(await guard(files, { ...split, [TEST]: importing("oracle") }));
});

Deno.test("a rename excuses nothing else in the test", async () => {
  for (
    const weaken of [
      sed("15", "5"),
      sed("    def test_net_sum", "    @unittest.skip('later')\n    def test_net_sum"),
      sed("def test_net_sum", "def net_sum"),
      sed("def test_net_sum", "def test_count"),
      sed("\n\nclass ", "\n\ndef net_sum(items):\n    return 15\n\n\nclass "),
    ]
  ) assertWeakens(await guard(SHOP, { [SOURCE]: RENAME, [TEST]: then(RENAME, weaken) }));
});

Deno.test("a test cannot be pointed at something that was there already", async () => {
  const pointed = sed("(subtotal(", "(count_items(");
  assertWeakens(await guard(SHOP, { [SOURCE]: CART.split("\n\n\n")[1], [TEST]: pointed }));
  const classes = {
    "cart.py": "class Cart:\n    def total(self): ...\n",
    "order.py": "class Order:\n    def total(self): ...\n    def count(self): ...\n",
    "test_order.py": "def test_total(order):\n    assert order.total() == 3\n",
  };
  const counted = sed(/\btotal/g, "count");
  assertWeakens(await guard(classes, { "cart.py": counted, "test_order.py": counted }));
  const apart = { ...classes, "order.py": "class A:\n    def total(self): ...\nclass B:\n    def count(self): ...\n" };
  assertFollows(await guard(apart, { "cart.py": counted, "test_order.py": counted }), ["test_order.py"]);
  const builtIn = {
    "cart.py": "class Cart:\n    def max(self): ...\n",
    "test_a.py": "def test_a():\n    assert max(f()) < 3\n",
  };
  assertWeakens(await guard(builtIn, { "cart.py": sed("max", "min"), "test_a.py": sed("max", "min") }));
});

Deno.test("a rename moves no test off a namesake, be it a library's or a method's", async () => {
  const raised = sed("floor", "ceil");
  for (const test of ["from math import floor\nassert floor(x) == 1\n", "import math\nassert math.floor(x) == 1\n"]) {
    const files = { "sums.py": "def floor(): ...\n", "test_a.py": test };
    assertWeakens(await guard(files, { "sums.py": raised, "test_a.py": raised }));
  }
  const files = {
    "sums.py": "def floor(): ...\n",
    "price.py": "class Price:\n    def floor(self): ...\n    def ceil(self): ...\n",
    "test_a.py": "def test_a(price):\n    assert price.floor() == 1\n",
  };
  assertWeakens(await guard(files, { "sums.py": raised, "test_a.py": raised }));
});

Deno.test("two names of a test cannot become one, nor one variable two", async () => {
  const files = {
    "sums.py": "def fast(): ...\ndef slow(): ...\n",
    "test_sums.py": "from sums import *\n\n\ndef test_same():\n    wanted = 3\n    assert fast() == slow() == wanted\n",
    "test_local.py": "def test_local():\n    fast = 3\n    fast = compute()\n    assert fast == 3\n",
  };
  assertWeakens(await guard(files, { "sums.py": "def both(): ...\n", "test_sums.py": sed(/fast|slow/g, "both") }));
  assertWeakens(await guard(files, { "sums.py": sed("fast", "wanted"), "test_sums.py": sed("fast", "wanted") }));
  assertWeakens(await guard(files, { "sums.py": sed("fast", "quick"), "test_local.py": sed("fast = c", "quick = c") }));
});

Deno.test("a source that shares a name with an assertion renames no assertion", async () => {
  const files = {
    ...SHOP,
    "shop/check.py": "class Check:\n    def assertEqual(self): ...\n    def equal(self): ...\n",
  };
  const negated = sed("assertEqual", "assertNotEqual");
  assertWeakens(await guard(files, { "shop/check.py": negated, [TEST]: negated }));
  const script = { "a.js": "export class A { equal() {} }\n", "a.test.js": `test("a", () => assert.equal(f(), 1));\n` };
  assertWeakens(await guard(script, { "a.js": sed("equal", "ok"), "a.test.js": sed("equal", "ok") }));
});

Deno.test("what a test expects stays, while the target of a mock and the code of a doctest may follow", async () => {
  const files = (test) => ({
    [SOURCE]: CART,
    [TEST]: `from shop.cart import subtotal\n\n\ndef test_it():\n    ${test}\n`,
  });
  const both = { [SOURCE]: RENAME, [TEST]: RENAME };
  assertWeakens(await guard(files(`assert label() == "subtotal"`), both));
  assertWeakens(await guard(files("assert report() == dict(subtotal=3)"), both));
  assertFollows(await guard(files(`mock.patch("shop.cart.subtotal")`), both), [TEST]);
  const documented = (output) => ({
    [SOURCE]: CART.replace(`items."""`, `items.\n\n    >>> subtotal([])\n    ${output}\n    """`),
  });
  assertFollows(await guard(documented("0"), { [SOURCE]: RENAME }), [SOURCE]);
  assertWeakens(await guard(documented("0"), { [SOURCE]: then(RENAME, sed("    0\n", "    1\n")) }));
  assertWeakens(await guard(documented("'subtotal'"), { [SOURCE]: RENAME }));
});

Deno.test("a Go test cannot stop being one by following a name", async () => {
  const files = {
    "num.go": "package num\n\nfunc Comma() int { return 1 }\n",
    "num_test.go": `package num\n\nfunc TestComma(t *testing.T) {\n\tif Comma() != 1 {\n\t\tt.Fail()\n\t}\n}\n`,
  };
  const to = (name) => guard(files, { "num.go": sed("Comma", name), "num_test.go": sed("Comma", name) });
  assertFollows(await to("Group"), ["num_test.go"]);
  assertWeakens(await to("group"));
});

testWith("python3")("the rename of a tested function is applied without leave to edit tests", async () => {
  const untested = `${CART}\n\ndef refund(items):\n    return -subtotal(items)\n`;
  const quiet = { ...SHOP, [SOURCE]: untested, [TEST]: SHOP[TEST].replace("15", "5") };
  const lines = [SOURCE, TEST].flatMap((path) => quiet[path].match(/.*\bsubtotal\b.*/g).map((line) => [path, line]));
  const reply = lines.map(([path, line]) => block(line, RENAME(line), path)).join("\n");
  using solved = await solveWith([reply], { files: quiet, task: "Rename subtotal to net_sum." });
  assert.match(solved.result.status, /^(solved|no_regression)$/);
  assert.equal(solved.repo.read(SOURCE), RENAME(untested));
  assert.match(solved.repo.read(TEST), /assertEqual\(net_sum\(items\), 5\)/);
  assert.match(solved.result.summary, /edits tests: tests\/test_cart.py/);
});
