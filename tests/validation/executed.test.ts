// Each runner traces a failing and a passing test for real.
import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { project } from "../workspace/support.ts";

const PYTHON = {
  "shop/__init__.py": "",
  "shop/rates.py": "def on_import():\n    return 2\n\n\nRATE = on_import()\n",
  "shop/unused.py": "def idle():\n    return 0\n",
  "shop/price.py": `from .rates import RATE


def price(count):
    if count > 9:
        return count * RATE + 1
    return count * RATE


def idle():
    return 0
`,
  "test_price.py": `import unittest
from shop.price import price


class PriceTest(unittest.TestCase):
    def test_bulk(self):
        self.assertEqual(price(10), 19)

    def test_single(self):
        self.assertEqual(price(1), 2)
`,
};

const PRICE = `const rate = (() => 2)();

function price(count) {
  if (count > 9) {
    return count * rate + 1;
  }
  return count * rate;
}

function idle() {
  return 0;
}
`;
const cases = (test) =>
  `${test}("bulk", () => { if (price(10) !== 19) throw new Error("wrong"); });\n${test}("single", () => { price(1); });\n`;
const commonJs = (head, test) => ({
  "package.json": "{}",
  "price.js": `${PRICE}module.exports = { price, idle };\n`,
  "test/price.test.js": `${head}const { price } = require("../price.js");\n${cases(test)}`,
});
const ESM = `${PRICE}export { idle, price };\n`;

async function traced(files, command, options) {
  await using app = project(files);
  const validator = await app.validator(command, options);
  const executed = await validator.trace();
  assert.equal(app.git("status", "--porcelain", "--ignored").replace(/^.. \.clean_room\/\n/m, ""), "");
  const output = app.run.events.filter(({ type }) => type === "check.completed").at(-1).output;
  const runs = app.checks().filter(({ purpose }) => purpose === "traced").length;
  return { files: Object.fromEntries(executed.map(({ path, ...file }) => [path, file])), runs, output };
}

/** `wrong` is the line that only the failing test runs; `idle` are lines that it does not. */
function assertFinds({ files, output }, path, wrong, idle) {
  const { places = [], distinct = [] } = files[path] ?? {};
  const told = `${JSON.stringify(files)}\n${output}`;
  assert.ok(distinct.includes(wrong) && distinct.length < places.length, told);
  assert.deepEqual(idle.filter((line) => places.includes(line)), [], told);
}

for (const [tool, command] of [["python3", "PYTHONPATH=. python3 -m unittest"], ["pytest", "python3 -m pytest"]]) {
  testWith(tool)(`${command} tells what ran in a test from what was only imported`, async () => {
    const { files } = await traced(PYTHON, command);
    assert.deepEqual(files["shop/price.py"], { places: files["shop/price.py"].places, distinct: [6] });
    assert.deepEqual(files["shop/price.py"].places.toSorted(), [5, 6]);
    assert.deepEqual([files["shop/rates.py"].places, files["shop/unused.py"]], [[], undefined]);
  });
}

testWith("python3")("a program that a test starts is traced too, but for its imports", async () => {
  const start = `subprocess.check_call([sys.executable, "-c", "from shop.price import price; assert price(10) == 19"])`;
  const test =
    `import subprocess, sys, unittest\n\nclass T(unittest.TestCase):\n    def test_cli(self):\n        ${start}\n`;
  const { files, runs } = await traced({ ...PYTHON, "test_price.py": test }, "python3 -m unittest");
  assert.deepEqual([files["shop/price.py"].places.toSorted(), files["shop/rates.py"], runs], [
    [5, 6],
    { places: [] },
    1,
  ]);
});

testWith("python3")("tracing changes no verdict", async () => {
  await using app = project(PYTHON);
  const validator = await app.validator("python3 -m unittest");
  const before = await validator.baseline();
  assert.ok((await validator.trace()).length > 0);
  assert.deepEqual(await validator.baseline(), before);
  assert.equal((await validator.validate([app.edit("shop/price.py", "RATE + 1", "RATE - 1")])).status, "solved");
  assert.deepEqual(app.run.warnings().filter((warning) => !warning.includes("--sandbox off")), []);
});

testWith("python3")("there is no trace, and no error, where none can be had", async (t) => {
  const none = async (files, command, runs, options) => {
    const found = await traced({ ...PYTHON, ...files }, command, options);
    assert.deepEqual([found.files, found.runs], [{}, runs]);
  };
  const inTrace = (action) => ({
    "test_price.py": `import os, sys, time\nif "cra_tracer" in sys.modules:\n    ${action}\n${PYTHON["test_price.py"]}`,
  });
  await t.step("in place", () => none({}, "python3 -m unittest", 0, { inPlace: true }));
  await t.step("behind a script", () => none({ "t.sh": "python3 -m unittest -v\n" }, "sh t.sh", 0));
  await t.step("for a file that does not load", () => none({ "shop/rates.py": "def (" }, "python3 -m unittest", 0));
  await t.step("where Python loads no hook", () => none({}, "python3 -S -m unittest", 1));
  await t.step("from a garbled report", () => {
    const garble = `open(os.path.dirname(sys.modules["cra_tracer"].__file__) + "/0.jsonl", "w").write("{\\n")`;
    return none(inTrace(garble), "python3 -m unittest", 1);
  });
  await t.step(
    "from a run that hangs",
    () => none(inTrace("time.sleep(600)"), "python3 -m unittest", 1, { timeoutSeconds: 10 }),
  );
});

Deno.test("node --test", async () => {
  const files = commonJs(`const test = require("node:test");\n`, "test");
  assertFinds(await traced(files, "node --test"), "price.js", 5, [7, 11]);
});

testWith("mocha")("Mocha, through a package's script, on a file with a byte order mark and CRLF", async () => {
  const files = { ...commonJs("", "it"), "package.json": `{"scripts": {"test": "mocha"}}` };
  files["price.js"] = `\uFEFF${files["price.js"].replaceAll("\n", "\r\n")}`;
  assertFinds(await traced(files, "npm test"), "price.js", 5, [7, 11]);
});

testWith("jest")("Jest", async () => {
  assertFinds(await traced(commonJs("", "test"), "jest"), "price.js", 5, [7, 11]);
});

testWith("vitest", "@vitest/coverage-v8")("Vitest is traced only with a provider of coverage", async () => {
  const files = { "price.js": ESM, "price.test.js": `import { price } from "./price.js";\n${cases("test")}` };
  const setupCommand = `mkdir node_modules && ln -s "$(dirname "$(command -v vitest)")/../@vitest" node_modules/`;
  const withManifest = (manifest) =>
    traced({ ...files, "package.json": manifest }, "vitest run --globals", { setupCommand });
  assert.equal((await withManifest("{}")).runs, 0);
  assertFinds(await withManifest(`{"devDependencies": {"@vitest/coverage-v8": "*"}}`), "price.js", 5, [7, 11]);
});

Deno.test("Deno gives the lines of JavaScript, and the functions of TypeScript", async () => {
  const test = (file) => `import { price } from "./${file}";\n${cases("Deno.test")}`;
  const command = `${Deno.execPath()} test --no-check`;
  assertFinds(await traced({ "price.js": ESM, "price.test.js": test("price.js") }, command), "price.js", 5, [7, 11]);
  const typed = { "price.ts": ESM.replace("(count)", "(count: number): number"), "price.test.ts": test("price.ts") };
  assert.deepEqual((await traced(typed, command)).files["price.ts"].places, ["price"]);
});

testWith("go")("Go, across packages and from a folder below the top", async () => {
  const found = await traced({
    "api/go.mod": "module example.com/shop\n\ngo 1.20\n",
    "api/rates/kinds.go": "package rates\n\nconst Rate = 2\n",
    "api/rates/price.go":
      "package rates\n\nfunc Price(count int) int {\n\tif count > 9 {\n\t\treturn count*Rate + 1\n\t}\n\treturn count * Rate\n}\n",
    "api/other/other.go": "package other\n\nfunc Idle() int {\n\treturn 0\n}\n",
    "api/cart/cart_test.go": `package cart

import (
\t"testing"

\t"example.com/shop/rates"
)

func TestBulk(t *testing.T) {
\tif rates.Price(10) != 19 {
\t\tt.Fail()
\t}
}

func TestSingle(t *testing.T) { rates.Price(1) }
`,
  }, "cd api && go test ./...");
  assertFinds(found, "api/rates/price.go", 5, [7]);
  assert.deepEqual([found.files["api/rates/kinds.go"].places, found.files["api/other/other.go"]], [[], undefined]);
});
