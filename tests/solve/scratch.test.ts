import assert from "node:assert/strict";
import { scratchAmong } from "../../src/solve/strategies/agent/scratch.ts";

const bytes = (text) => new TextEncoder().encode(text);
const PATHS = ["shop/cart.py", "tests/test_cart.py"];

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
