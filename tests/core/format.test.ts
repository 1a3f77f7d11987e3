import assert from "node:assert/strict";
import { count, duration, indented, localTime, oneLine, shortId, size, some, table } from "../../src/core/format.ts";

Deno.test("quantities take the unit that suits their size", () => {
  assert.deepEqual([999, 1500, 61_000, 3_660_000].map(duration), ["999 ms", "1.5 s", "1 min 1 s", "1 h 1 min"]);
  assert.deepEqual([1, 2_400_000, 1_250_000_001].map(size), ["1 kB", "2 MB", "1.3 GB"]);
  assert.deepEqual([999, 1_234_567].map(count), ["999", "1,234,567"]);
});

Deno.test("a time is local and to the minute, and an id is cut to its start", () => {
  assert.equal(localTime(new Date(2024, 1, 3, 4, 5, 6).toISOString()), "2024-02-03 04:05");
  assert.equal(shortId("0123abcd-0000"), "0123abcd");
});

Deno.test("a list is cut only where that hides more than one name", () => {
  assert.equal(some([..."abcd"]), "a, b, c, d");
  assert.equal(some([..."abcde"]), "a, b, c and 2 more");
});

Deno.test("text is laid out without broken characters or trailing spaces", () => {
  assert.deepEqual([oneLine(" a\n b ", 3), oneLine("😀😀😀😀", 3)], ["a b", "😀😀…"]);
  assert.deepEqual(table([["a", "long"], ["bcd", "x"]], " "), [" a    long", " bcd  x"]);
  assert.deepEqual(table([]), []);
  assert.deepEqual(indented("a\n\nb\n"), ["  a", "", "  b"]);
});
