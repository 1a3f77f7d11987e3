import assert from "node:assert/strict";
import { readAnswer } from "../../src/solve/strategies/files/answer.ts";
import { missingModules } from "../../src/solve/strategies/files/missing-modules.ts";
import { choosePassage } from "../../src/solve/strategies/files/passage.ts";
import { readWording } from "../../src/solve/strategies/files/wording.ts";
import { tempDir } from "../support/repo.ts";

const PATHS = [".gitignore", "README.rst", "conf/app.yaml", "shop/cart.py", "shop/limits.py", "web/cart.html"];
const read = (task) => readWording(task, PATHS, ["subtotal", "load"]);
const ordered = (task) => read(task).files.filter(({ force }) => force === "ordered").map(({ path }) => path);

Deno.test("an order to create or change a file is told by its words", () => {
  const cases = [
    ["Create shop/tax.py with a function vat(price).", "shop/tax.py"],
    ["Please add a `Dockerfile` that runs the tests", "Dockerfile"],
    ["Add a changelog.", "CHANGELOG.md"],
    ["Add a function that computes VAT in shop/tax.py", "shop/tax.py"],
    ["We need a new file called docs/使用.md", "docs/使用.md"],
    ["Set the port to 8080 in app.yaml", "conf/app.yaml"],
    ["In conf\\app.yaml, raise the timeout.", "conf/app.yaml"],
    ["Document subtotal in the readme.", "README.rst"],
    ["Fix the typo in README.rst", "README.rst"],
    ["subtotal is wrong. README.rst should say what it returns.", "README.rst"],
    ["Add build.toml to .gitignore", ".gitignore"],
    ["Remove the banner from web/cart.html", "web/cart.html"],
    ["Move subtotal into shop/sums.py", "shop/sums.py"],
    ["Update README.rst and app.yaml", "README.rst", "conf/app.yaml"],
    ["1. Create a.py\n2. Create b.py", "a.py", "b.py"],
  ];
  for (const [task, ...paths] of cases) assert.deepEqual(ordered(task), paths, task);
});

Deno.test("a file that a report only mentions is not ordered", () => {
  const tasks = [
    "load crashes when app.yaml is empty.",
    "Fix subtotal as described in README.rst.",
    "Fix the parsing of app.yaml",
    "Make load read the port from app.yaml",
    "Add support for comments in app.yaml",
    "Add a license check to load",
    "Add Node.js support, using os.path",
    "Write the totals to report.csv",
    "Fix subtotal in shop/carts.py",
    "Add a discount to subtotal in shop/carts.py",
    "Totals are wrong.\n\nSteps to reproduce:\n1. Create demo.py\n2. Run it",
    "Add a file upload",
  ];
  for (const task of tasks) assert.deepEqual([ordered(task), read(task).ordersUnnamedFile], [[], false], task);
});

Deno.test("a task may order a file without a name, code beside a file, or a file's removal", () => {
  assert.ok(read("Write a small script that prints the totals").ordersUnnamedFile);
  assert.deepEqual(read("Move subtotal into its own module.").moved, ["subtotal"]);
  assert.deepEqual(read("Create shop/tax.py and use it in subtotal").code.ordered, ["subtotal"]);
  assert.deepEqual(read("Create docs/api.md. It should cover subtotal.").code.ordered, []);
  const moves = ["Delete web/cart.html", "Rename README.rst to README.md", "Remove app.yaml from .gitignore"];
  assert.deepEqual(moves.map((task) => read(task).movesFiles), [true, true, false]);
});

Deno.test("what a failing test imports in vain becomes a path, unless it is a third party's", async () => {
  const cases = [
    ["tests/test_a.py", "from shop.tax.rates import x", "No module named 'shop.tax'", "src/shop/tax/rates.py"],
    ["tests/test_a.py", "from shop import tax\ntax.vat()", "cannot import name 'tax' from 'shop'", "src/shop/tax.py"],
    ["tests/test_a.py", "from shop import VAT", "cannot import name 'VAT' from 'shop'", "src/shop/__init__.py"],
    ["tests/test_slug.py", "import slug, os", "No module named 'slug'", "slug.py"],
    ["tests/test_a.py", "import numpy", "No module named 'numpy'"],
    ["test/a.test.ts", 'import { x } from "../src/tax.js";', "Cannot find module '../src/tax.js'", "src/tax.ts"],
    ["test/a.test.js", 'const x = require("../lib/tax");', "Cannot find module '../lib/tax'", "lib/tax.js"],
    ["test/a.test.js", 'import x from "../dist/tax.js";', "Cannot find module '../dist/tax.js'"],
    ["test/a_test.rb", 'require_relative "../lib/tax"', "cannot load such file -- lib/tax", "lib/tax.rb"],
    ["a_test.go", 'package a\nimport "acme/a/tax"', "package acme/a/tax is not in std", "tax/tax.go"],
  ];
  for (const [test, text, error, ...wanted] of cases) {
    const files = { [test]: `${text}\n`, "src/shop/__init__.py": "", "go.mod": "module acme/a\n" };
    using folder = tempDir(files);
    const found = await missingModules(`${test}:1: ${error}`, { root: folder.root, paths: Object.keys(files) });
    assert.deepEqual(found.map(({ path }) => path), wanted, text);
  }
});

Deno.test("a fenced file is taken if it is new and no mere example", () => {
  const taken = (reply) => readAnswer(reply, { paths: PATHS }).files.map(({ path, lines }) => [path, ...lines]);
  const edit = "shop/cart.py\n<<<<<<< SEARCH\na\n=======\nfrom .tax import b\n>>>>>>> REPLACE\n";
  assert.deepEqual(taken(`**shop/tax.py**\n\`\`\`python\nb = 1\n\`\`\`\n${edit}`), [["shop/tax.py", "b = 1"]]);
  assert.deepEqual(taken(`${edit}\ndemo.py\n\`\`\`python\nprint(1)\n\`\`\``), []);
  assert.deepEqual(taken("cart.py\n```python\ndef subtotal(): ...\n```"), []);
  assert.deepEqual(taken("USE.md\n```markdown\nRun:\n```\nmake\n```\n```\nDone."), [
    ["USE.md", "Run:", "```", "make", "```"],
  ]);
});

Deno.test("a passage is where the task's rarest words are, and what is new goes to the end or a log's top", () => {
  const lines = [
    "# Shop",
    "",
    ...["Install", "Ports", "Licence"].flatMap((name) => [`## ${name}`, "", `${name}.`, ""]),
  ];
  const heading = (path, task, misses = 0) => lines[choosePassage(path, lines, task, { tokens: 60, misses }).start];
  assert.equal(heading("README.md", "Say which port it uses"), "## Ports");
  assert.equal(heading("README.md", "Say which port it uses", 1), "## Licence");
  assert.equal(heading("README.md", "Thank the authors"), "## Licence");
  assert.equal(heading("CHANGELOG.md", "Note the new port"), "## Install");
});
