import assert from "node:assert/strict";
import { parseJsonc } from "../../src/core/jsonc.ts";

Deno.test("a comment is a mistake only in strict JSON, and is reported at its line", () => {
  const text = '{\n  // why\n  "a": 1,\n}';
  assert.deepEqual([parseJsonc(text).value.a, parseJsonc(text).problem], [1, undefined]);
  assert.deepEqual(parseJsonc(text, true).problem, { line: 2, message: "invalid comment token" });
});

Deno.test("endless nesting is a mistake, not a crash", () => {
  assert.deepEqual(parseJsonc("[".repeat(200_000)).problem, { line: 1, message: "nested too deeply" });
});
