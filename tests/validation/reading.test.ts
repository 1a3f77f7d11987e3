import assert from "node:assert/strict";
import { distillFailures } from "../../src/validation/distill.ts";
import { cargo } from "../../src/validation/runners/cargo.ts";
import { jest } from "../../src/validation/runners/jest.ts";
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
  const text = distillFailures(["a", "b"].map((name) => ({ name, outcome: "failed", detail })), () => undefined);
  assert.match(text, /^FAILED a\napp\/f0\.py[^]*cut[^]*in f79\n +return f80\(\)\nE {3}KeyError: 'k'\n\nFAILED b$/);
  assert.ok(text.length < 1_300);
});
