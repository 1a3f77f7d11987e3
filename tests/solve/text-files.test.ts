import assert from "node:assert/strict";
import { DONE, NONE, OTHER_FILE, SEVERAL } from "../../src/solve/strategies/function/pick.ts";
import { vote } from "../context/support.ts";
import { testWith } from "../support/tools.ts";
import { block, BUG, CART, FIX, SHOP, solveWith } from "./support.ts";

const test = testWith("python3");
const [TINY, SMALL] = [{ name: "test-3b", maxAttempts: 1 }, { name: "test-9b", maxAttempts: 1 }];
const SOUND = { ...SHOP, "shop/cart.py": CART.replace(BUG, FIX) };
const UNTESTED = { testCommand: undefined, files: SOUND };
const VAT = "def vat(price):\n    return price // 5";
const TAX_TEST = "import unittest\nfrom shop.tax import vat\n\n\nclass TaxTest(unittest.TestCase):\n" +
  "    def test_vat(self):\n        self.assertEqual(vat(10), 2)\n";

const rest = (text) => `\n${text}\n\`\`\``;
const added = ({ result }) => result.patch.split("\n").filter((line) => /^[-+](?!--|\+\+)/.test(line));

Deno.test("a tiny model writes a new file that the task names in one call, begun for it", async () => {
  const runOn = { text: `\n# shop/tax.py\n${rest(VAT)}\nThis works because`, stall: true };
  using solved = await solveWith([runOn], { ...TINY, ...UNTESTED, task: "Create shop/tax.py with vat(price)." });
  assert.deepEqual([solved.requests[0].prefill, solved.result.tried[0].changed], ["```python", ["shop/tax.py"]]);
  assert.deepEqual(added(solved), VAT.split("\n").map((line) => `+${line}`));
});

Deno.test("a small model creates a file with blocks, or by giving it under its name", async () => {
  for (const reply of [block("", VAT, "shop/tax.py"), `shop/tax.py\n\`\`\`python${rest(VAT)}`]) {
    using solved = await solveWith([reply], { ...SMALL, ...UNTESTED, task: "Add vat(price) to a new shop/tax.py." });
    assert.deepEqual([solved.result.tried[0].format, solved.result.files], ["search-replace", ["shop/tax.py"]]);
  }
});

test("a short file is written whole, and keeps its line endings, mark and typography", async () => {
  const files = { ...SOUND, "app.yaml": "\uFEFF# Don’t share\r\nport: 80\r\n" };
  const task = "Set the port to 8080 in app.yaml";
  for (const reply of [rest("# Don't share\nport: 8080"), block("port: 80", "port: 8080", "app.yaml")]) {
    using solved = await solveWith([reply], { ...TINY, ...UNTESTED, files, task });
    assert.deepEqual(added(solved), ["-port: 80\r", "+port: 8080\r"]);
  }
});

Deno.test("of a long file one passage is written, and put back at its depth", async () => {
  const services = [...Array(60).keys()].map((at) => `  service${at}:\n    image: shop-${at}\n    replicas: 1`);
  services[31] = "  mailer:\n    image: smtp\n    replicas: 1";
  const files = { ...SOUND, "compose.yaml": `services:\n${services.join("\n")}\n` };
  const script = ({ prompt }) => {
    const [, passage] = /A part of compose.yaml:\n```yaml\n([^]*?)\n```/.exec(prompt);
    assert.ok(passage.split("\n").length < 70);
    return rest(passage.replace("smtp\n    replicas: 1", "smtp\n    replicas: 3").replace(/^ {2}/gm, ""));
  };
  const task = "Raise the mailer's replicas to 3 in compose.yaml";
  using solved = await solveWith(script, { ...TINY, ...UNTESTED, files, task });
  assert.deepEqual(added(solved), ["-    replicas: 1", "+    replicas: 3"]);
});

Deno.test("a reply that drops most of a file is refused, and a document may hold fences", async () => {
  const readme = "# Shop\n\nA cart.\n\n```sh\nmake\n```";
  using solved = await solveWith(["\nBy Ada.\n````", `\n${readme}\n\nBy Ada.\n\`\`\`\nDone.`], {
    ...TINY,
    ...UNTESTED,
    maxAttempts: 2,
    files: { ...SOUND, "README.md": `${readme}\n` },
    task: "Mention the author, Ada, in the README.",
  });
  assert.equal(solved.outcomes[0], "rejected");
  assert.match(solved.requests[1].prompt, /leaves out lines/);
  assert.deepEqual(added(solved), ["+", "+By Ada."]);
});

Deno.test("a module of constants gains one", async () => {
  const files = { ...SOUND, "shop/limits.py": "MAX_PRICE = 9\n" };
  const settings = { ...TINY, ...UNTESTED, files, task: "Add MAX_ITEMS = 50 to shop/limits.py" };
  using solved = await solveWith([rest("MAX_PRICE = 9\nMAX_ITEMS = 50")], settings);
  assert.deepEqual(added(solved), ["+MAX_ITEMS = 50"]);
});

test("a module that a failing test imports is written with that test in view", async () => {
  const files = { ...SOUND, "tests/test_tax.py": TAX_TEST };
  using solved = await solveWith([rest(VAT)], { ...TINY, files, task: "Make the tests pass." });
  assert.match(solved.requests[0].prompt, /vat\(10\), 2[^]*Write the new file shop\/tax.py/);
  assert.deepEqual([solved.result.status, solved.repo.read("shop/tax.py")], ["solved", `${VAT}\n`]);
});

testWith("node")("so is one that Node cannot find", async () => {
  const files = {
    "src/cart.mjs": "export function total(items) {\n  return items.length;\n}\n",
    "test/tax.test.mjs": 'import assert from "node:assert";\nimport { test } from "node:test";\n' +
      'import { vat } from "../src/tax.mjs";\n\ntest("vat", () => assert.equal(vat(10), 2));\n',
  };
  const settings = { ...TINY, files, task: "Make the tests pass.", testCommand: "node --test" };
  using solved = await solveWith([rest("export const vat = (price) => price / 5;")], settings);
  assert.deepEqual([solved.result.status, solved.result.files], ["solved", ["src/tax.mjs"]]);
});

test("a new file and the function that uses it are one edit, with the import supplied", async () => {
  const price = "def line_price(price, quantity):\n    return price * quantity";
  const subtotal = "    return sum(line_price(*item) for item in items)";
  const task = "Create shop/price.py with line_price(price, quantity), and use it in subtotal.";
  using solved = await solveWith([rest(price), rest(subtotal)], { ...TINY, task });
  assert.match(solved.requests[1].prompt, /shop\/price.py is written already, with `def line_price/);
  assert.equal(solved.result.status, "solved");
  assert.match(solved.repo.read("shop/cart.py"), /^from shop.price import line_price\n/);
});

test("a later attempt keeps the file of a partial success", async () => {
  const files = { ...SHOP, "tests/test_tax.py": TAX_TEST };
  const replies = [rest(VAT), "subtotal", rest(FIX)];
  using solved = await solveWith(replies, { ...TINY, files, maxAttempts: 2, task: "Make it pass.", targets: "all" });
  assert.deepEqual([solved.outcomes, solved.result.files], [["partial", "solved"], ["shop/cart.py", "shop/tax.py"]]);
});

test("a file that the task only implies is picked, named, written and tested", async () => {
  const ownTest = TAX_TEST.trimEnd();
  const replies = [OTHER_FILE, "shop/tax.py` is best", rest(VAT), DONE, rest(ownTest)];
  using solved = await solveWith(replies, { ...SMALL, files: SOUND, task: "Add a way to work out the cart's VAT." });
  assert.deepEqual([solved.result.status, solved.result.files], ["solved", ["shop/tax.py", "tests/test_tax.py"]]);
});

test("asked to pick or to rewrite, a model may answer with blocks or a new file", async () => {
  const uses = "def subtotal(items):\n    return sum(cost(*item) for item in items)";
  const cost = "def cost(price, quantity):\n    return price * quantity";
  const fenced = `shop/cost.py\n\`\`\`python${rest(cost)}\n\`\`\`python${rest(`from shop.cost import cost\n${uses}`)}`;
  const blocks = block("", cost, "shop/cost.py") + block(BUG, FIX);
  for (const replies of [[blocks], ["subtotal", blocks], ["subtotal", fenced]]) {
    using solved = await solveWith(replies, { ...SMALL, protocol: "openai", editFormat: "function" });
    assert.deepEqual([solved.result.status, solved.result.files], ["solved", ["shop/cart.py", "shop/cost.py"]]);
  }
});

test("after a miss, the data that the code reads is offered too", async () => {
  const rate = 'import json\n\n\ndef rate():\n    return json.load(open("shop/data.json"))["x"]\n';
  const files = {
    "shop/rate.py": rate,
    "shop/data.json": '{"x": 1}\n',
    "test_rate.py": "import unittest\nfrom shop.rate import rate\n\n\nclass T(unittest.TestCase):\n" +
      "    def test_rate(self):\n        self.assertEqual(rate(), 2)\n",
  };
  const replies = [rest("    return 3"), "shop/data.json", rest('{"x": 2}'), DONE];
  using solved = await solveWith(replies, { ...SMALL, files, maxAttempts: 2, task: "rate() is too low." });
  assert.deepEqual([solved.outcomes, solved.result.files], [["failed", "solved"], ["shop/data.json"]]);
});

test("a bug report that cites files is asked what any other is", async () => {
  const files = { ...SHOP, "README.md": "# Shop\n\nPrices.\n", "app.yaml": "port: 80\n" };
  const task = "subtotal ignores the quantity when app.yaml is as described in README.md. See demo.py.";
  using solved = await solveWith(["subtotal", rest(FIX)], { ...SMALL, files, task });
  assert.deepEqual(solved.requests[0].choices.toSorted(), ["count_items", NONE, SEVERAL, "subtotal"]);
  assert.equal(solved.result.status, "solved");
});

test("each step of a plan writes its own files, in either way of choosing the format", async () => {
  const subtasks = [["Note it", "NOTES.md"], ["Fix subtotal", "shop/cart.py"]]
    .map(([description, path]) => ({ description, files: [path] }));
  const replies = [JSON.stringify({ subtasks }), vote(0.9), "```\nQuantities count.\n```", "subtotal"];
  replies.push(`\`\`\`python${rest(`def subtotal(items):\n${FIX}`)}`);
  const task = "Fix subtotal, and note it in NOTES.md.";
  using solved = await solveWith(replies, { ...SMALL, task, quorum: 1, editFormat: "function", protocol: "openai" });
  assert.deepEqual([solved.result.status, solved.repo.read("NOTES.md")], ["solved", "Quantities count.\n"]);
});

Deno.test("a file that is withheld or outside the repository is neither shown nor written", async () => {
  const files = { ...SOUND, ".craignore": "vault.txt\n", "vault.txt": "the word is swordfish\n" };
  for (const name of ["vault.txt", "../out.txt"]) {
    const task = "Write a script that greets, and update vault.txt";
    using solved = await solveWith([`${name}\``], { ...TINY, ...UNTESTED, files, task });
    assert.deepEqual([solved.outcomes, solved.requests.length], [["rejected"], 1]);
    assert.doesNotMatch(solved.requests[0].prompt, /swordfish/);
  }
});

test("a component's markup can be written, though its script holds a function", async () => {
  const component = (label) => `<script setup>\nfunction pay() {}\n</script>\n<template><b>${label}</b></template>`;
  const files = { ...SOUND, "Tag.vue": `${component("Buy")}\n` };
  const task = "Change the label to Order in Tag.vue";
  using solved = await solveWith([rest(component("Order"))], { ...TINY, ...UNTESTED, files, task });
  assert.deepEqual(added(solved), ["-<template><b>Buy</b></template>", "+<template><b>Order</b></template>"]);
});
