import assert from "node:assert/strict";
import { editDistance } from "../../src/core/edit-distance.ts";
import { clip, fenced } from "../../src/core/prompt-text.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { formatTomlValue, parseToml, tomlProblem } from "../../src/core/toml.ts";

Deno.test("a fence is longer than any in its code", () => {
  assert.equal(fenced("a\n````\n", "md"), "`````md\na\n````\n`````");
});

Deno.test("clipping keeps whole lines within the limit, and marks the cut", () => {
  const clipped = clip("one more line\n".repeat(100), 30);
  assert.match(clipped, /^(one more line\n)+\[… the rest is cut\]$/);
  assert.ok(countTokens(clipped) <= 30);
});

Deno.test("edit distance counts additions, removals and replacements", () => {
  assert.deepEqual([editDistance("cart", "charts"), editDistance("tax", "box"), editDistance("", "ab")], [2, 2, 2]);
});

Deno.test("a TOML value reads back as written, and a mistake is given with its line", () => {
  const value = ['a "b"', "c\\d\n"];
  assert.deepEqual(parseToml(`a = ${formatTomlValue(value)}`).a, value);
  assert.deepEqual([tomlProblem("a = 1"), tomlProblem("a = 1\nb = = 2").line], [undefined, 2]);
});
