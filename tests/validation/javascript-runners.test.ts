import { readTestCommand } from "../../src/validation/test-command.ts";
import { tempDir } from "../support/repo.ts";
import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { suiteOf, under } from "./real-runner.ts";

const cases = (more = "") =>
  `it("top", () => {});
describe("cart", () => {
  it("adds a/b (twice)", () => { console.log({ a: "x".repeat(80), b: 2 }); throw new Error("boom"); });
  it.skip("later", () => {});
  ${more}
  describe("tax", () => { it("rounds", () => {}); });
});
`;
const OTHER = 'it("other", () => {});\n';

testWith("mocha")("Mocha names every test, whatever its progress reporter, and keeps any other", async () => {
  using suite = suiteOf({
    ".mocharc.json": '{ "reporter": "dot", "bail": true }',
    "test/a.js": cases('it("skips", function () { this.skip(); });'),
    "test/b.js":
      `${OTHER}describe("hook", () => { before(() => { throw new Error("no"); }); it("never", () => {}); });`,
    "own.js": 'module.exports = function () { console.log("own reporter"); };',
    "check.sh": "mocha -R spec --no-bail test/a.js; mocha -R spec --no-bail test/b.js",
  });
  const [adds, hook] = ["cart > adds a/b (twice)", 'hook > "before all" hook for "never"'];
  for (const command of ["mocha", "sh check.sh"]) {
    const { detail } = await suite.reports(command, {
      passed: ["top", "other", "cart > tax > rounds"],
      failed: [adds, hook],
      skipped: ["cart > later", "cart > skips"],
    });
    assert.match(detail(adds), /Error: boom/);
  }
  await suite.selects("mocha", [adds]);
  await suite.selectsFiles("mocha 'test/**/*.js'", ["test/b.js"], ["other", hook]);
  assert.match((await suite.run("mocha -R ./own.js")).output, /own reporter/);
});

const OWN_REPORTER =
  'class Own { onRunComplete() { console.log("own reporter"); } onInit() { this.onRunComplete(); } }';
const BY_FILE = {
  jest: ["jest", "failing", {
    "package.json": '{ "jest": { "reporters": ["<rootDir>/own.js"] } }',
    "own.js": `module.exports = ${OWN_REPORTER}`,
  }],
  vitest: ["vitest run", "fails", {
    "vitest.config.mjs": 'export default { test: { globals: true, reporters: ["dot", "./own.mjs"] } };',
    "own.mjs": `export default ${OWN_REPORTER}`,
  }],
  bun: ["bun test", "failing", {}],
};

for (const [tool, [command, marker, files]] of Object.entries(BY_FILE)) {
  testWith(tool)(`${tool} names every outcome, runs single tests and files, and keeps its reporters`, async () => {
    using suite = suiteOf({
      ...files,
      "t/a.test.js": cases(`it.todo("todo"); it.${marker}("known", () => { throw new Error("known"); });`),
      "t/b.test.js": OTHER,
      "t/c.test.js": 'throw new Error("cannot load");',
    }, { AGENT: tool === "bun" ? "1" : "" });
    const adds = "t/a.test.js > cart > adds a/b (twice)";
    const { detail, output } = await suite.reports(command, {
      passed: [...under("t/a.test.js > ", "top", "cart > tax > rounds"), "t/b.test.js > other"],
      failed: [adds, "t/c.test.js"],
      skipped: under("t/a.test.js > cart > ", "later", "todo", "known"),
    });
    assert.match(detail(adds) + detail("t/c.test.js"), /boom[^]*cannot load/);
    assert.equal(output.includes("own reporter"), tool !== "bun");
    await suite.selects(command, [adds]);
    await suite.selectsFiles(`${command} t/`, ["t/b.test.js"], ["t/b.test.js > other"]);
  });
}

testWith("node")("node:test and Deno run single files, and name what they skip", async () => {
  const file = (title) =>
    `import { test } from "node:test";\ntest("${title}", () => {});\ntest.skip("no ${title}", () => {});`;
  const own = (title) => `Deno.test("${title}", () => {});\nDeno.test.ignore("no ${title}", () => {});`;
  using suite = suiteOf({
    "n/a.test.mjs": file("a"),
    "n/b.test.mjs": file("b"),
    "d/a.test.js": own("a"),
    "d/b.test.js": own("b"),
  });
  await suite.reports("node --test n/*.test.mjs", { passed: ["a", "b"], skipped: ["no a", "no b"] });
  await suite.selectsFiles("node --test n/*.test.mjs", ["n/b.test.mjs"], ["b"]);
  await suite.selectsFiles(`${Deno.execPath()} test -A d`, ["d/b.test.js", "n/a.test.mjs"], ["d/b.test.js > b"]);
});

Deno.test("pnpm is told to run its test script, since its own test command keeps further options", () => {
  using folder = tempDir({ "package.json": '{ "scripts": { "test": "node --test" } }' });
  const full = (command) => readTestCommand(command, folder.root, ["package.json"]).full;
  for (const command of ["pnpm test", "pnpm t", "pnpm run test"]) {
    assert.match(full(command), /^pnpm run test --test-rep/);
  }
});
