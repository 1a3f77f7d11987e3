import assert from "node:assert/strict";
import { scratchAmong } from "../../src/solve/strategies/agent/scratch.ts";

const bytes = (text) => new TextEncoder().encode(text);
const PATHS = ["shop/cart.py", "tests/test_cart.py", "patches/left-pad.patch"];

function scratch(created, { task = "Fix it.", added = "x = 2", commands = [], byCommand = [], alone = false } = {}) {
  const changes = [
    ...alone ? [] : [{ path: PATHS[0], before: bytes("x = 1"), after: bytes(added) }],
    ...[...created, ...byCommand].map((path) => ({ path, before: undefined, after: bytes("y = 1") })),
  ];
  return scratchAmong(changes, { task, paths: PATHS, written: new Set(created), commands: new Set(commands) });
}

Deno.test("trials, reports, backups and a command's output are scratch", () => {
  const created = ["SUMMARY.md", "debug_cart.py", "poke.py", "shop/repro_1.py", "test_it.py", "tmp/a.py"];
  const byCommand = ["out.txt", "shop/cart.py.bak", ...Array.from({ length: 30 }, (_, at) => `site/m${at}.py`)];
  assert.deepEqual(
    scratch(created, { byCommand, commands: ["PYTHONPATH=. python3 poke.py"] }),
    [...created, ...byCommand].sort(),
  );
});

Deno.test("modules, tests, fixtures, migrations and lock files belong to the change", () => {
  const created = [
    "shop/debug.py",
    "shop/temp_sensor.py",
    "tests/test_tax.py",
    "tests/data/run.log",
    "tax.py",
    "docs/tax.md",
  ];
  assert.deepEqual(
    scratch(created, { byCommand: ["shop/migrations/0002_tax.py", "uv.lock"], commands: ["cat tax.py"] }),
    [],
  );
});

Deno.test("a file is kept if the task names it, the change uses it, or it is all the change", () => {
  assert.deepEqual(scratch(["repro.py"], { task: "Add repro.py." }), []);
  assert.deepEqual(scratch(["check.py"], { added: "from check import valid" }), []);
  assert.deepEqual(scratch(["verify.py"], { alone: true }), []);
  assert.deepEqual(scratch(["scratch_1.py"], { alone: true }), ["scratch_1.py"]);
});

Deno.test("what projects keep in their top folder belongs to the change, however it was made", () => {
  const created = ["requirements.txt", "CMakeLists.txt", "CHANGELOG.md", "conftest.py", "main.py"];
  const byCommand = ["pyproject.toml", "Makefile", "go.mod", ".editorconfig", "rates.json"];
  assert.deepEqual(scratch(created, { byCommand, commands: ["cat > rates.json <<EOF", "python3 main.py"] }), []);
});

Deno.test("a file among its kind, a test of a kept module, and what the task asks for belong to the change", () => {
  assert.deepEqual(scratch(["patches/is-odd.patch", "tests/test_repro_12.py"]), []);
  assert.deepEqual(scratch(["check_digit.py", "test_check_digit.py"], { added: "import check_digit" }), []);
  assert.deepEqual(scratch(["server.py"], { task: "Add a small server.", commands: ["python3 server.py"] }), []);
  assert.deepEqual(scratch(["check_data.py", "USAGE.md"], { task: "Write a script. Add a guide to it." }), []);
});

Deno.test("a file that was moved and edited is no scratch", () => {
  const changes = [{ path: "a.csv", before: bytes("1\n2\n3\n") }, { path: "b.csv", after: bytes("1\n2\n4\n") }];
  assert.deepEqual(scratchAmong(changes, { task: "", paths: ["a.csv"], written: new Set(), commands: new Set() }), []);
});

Deno.test("the words of an issue, or of a comment, keep no scratch", () => {
  const task = 'Describe the bug: it is wrong, for example with 2.\n  File "repro.py", line 2, in <module>';
  const created = ["SUMMARY.md", "check.py", "repro.py", "shop/debug_cart.py"];
  const byCommand = ["dist/shop.whl", "shop/fast.o"];
  assert.deepEqual(
    scratch(created, { task, byCommand, added: "# We use the check here.", commands: ["python3 shop/debug_cart.py"] }),
    [...created, ...byCommand].sort(),
  );
});
