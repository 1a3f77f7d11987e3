import assert from "node:assert/strict";
import { editDistance } from "../../src/core/edit-distance.ts";
import { clip, fenced } from "../../src/core/prompt-text.ts";
import { decodeText } from "../../src/core/text.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { formatTomlValue, parseToml, tomlProblem } from "../../src/core/toml.ts";

Deno.test("text is decoded as people save it, and binary content is not", () => {
  const decode = (...bytes) => decodeText(Uint8Array.from(bytes));
  assert.deepEqual(decode(0xff, 0xfe, 0x61, 0), { text: "a", encoding: "utf-16le" });
  assert.deepEqual(decode(0xfe, 0xff, 0, 0x61), { text: "a", encoding: "utf-16be" });
  assert.deepEqual(decode(0x63, 0x61, 0x66, 0xe9), { text: "café", encoding: "latin1" });
  assert.deepEqual([decode(0x61, 0), decode(0xe9, 1, 2)], [undefined, undefined]);
});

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
