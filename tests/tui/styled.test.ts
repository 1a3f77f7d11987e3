import * as fc from "fast-check";
import assert from "node:assert/strict";
import stringWidth from "string-width";
import { bold, clip, clipStart, paint, red, wrap } from "../../tui/styled.ts";
import { cellsFor } from "../../tui/views/budget-bar.ts";

const SEEDED = { seed: 8, numRuns: 200 };
const text = fc.array(fc.constantFrom("a", "word", " ", "漢", "한글", "é", "e\u0301", "👩‍💻", "─", "✓")).map((parts) =>
  parts.join("")
);

Deno.test("wrapping loses nothing, and no line is too wide", async () => {
  await fc.assert(
    fc.property(text, text, fc.integer({ min: 2, max: 20 }), fc.constantFrom("prose", "code"), (a, b, width, kind) => {
      const lines = wrap([bold(a), b], width, kind).map((line) => paint(line, false));
      assert.equal(lines.join(""), a + b);
      assert.ok(lines.every((line) => stringWidth(line) <= width));
    }),
    SEEDED,
  );
});

Deno.test("clipping marks what it cuts, at either end", async () => {
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), fc.constantFrom(clip, clipStart), (whole, width, cut) => {
      const shown = paint(cut(red(whole), width), false);
      assert.ok(stringWidth(shown) <= width);
      assert.ok(stringWidth(whole) <= width ? shown === whole : shown.includes("…"));
    }),
    SEEDED,
  );
});

Deno.test("control codes in text are spelt out, and never reach the terminal", () => {
  const hostile = "a\x1b[2J\x07\x9b\u202eb";
  assert.equal(paint(hostile, true), "a\\x1b[2J\\x07\\x9b\\u202eb");
  assert.equal(paint(red(hostile), false), paint(hostile, true));
  assert.equal(paint(red("x"), true), "\x1b[31mx\x1b[0m");
});

Deno.test("the bar fills its width, and shows every part that is there", async () => {
  const amounts = fc.array(fc.oneof(fc.constant(0), fc.nat(30), fc.nat(200_000)), { minLength: 10, maxLength: 10 });
  await fc.assert(
    fc.property(amounts.filter((all) => all.some(Boolean)), fc.integer({ min: 10, max: 140 }), (all, width) => {
      const cells = cellsFor(all, width);
      assert.equal(cells.reduce((sum, n) => sum + n), width);
      assert.deepEqual(cells.map(Math.sign), all.map(Math.sign));
    }),
    SEEDED,
  );
  assert.deepEqual(cellsFor([1000, 3000, 4000], 16), [2, 6, 8]);
});
