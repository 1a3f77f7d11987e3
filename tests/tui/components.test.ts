import * as fc from "fast-check";
import { renderToString } from "ink";
import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { createElement } from "react";
import stringWidth from "string-width";
import { cellsFor } from "../../tui/components/budget-bar.tsx";
import { Line } from "../../tui/components/line.tsx";
import { choose } from "../../tui/panels/ask.tsx";
import { bold, red } from "../../src/present/text.ts";
import { stage } from "./support.ts";

const SEEDED = { seed: 8, numRuns: 200 };
const text = fc.array(fc.constantFrom("a", "word", " ", "漢", "한글", "é", "e\u0301", "👩‍💻", "─", "✓")).map((parts) =>
  parts.join("")
);

const drawn = (words, wrap, columns) =>
  stripVTControlCharacters(
    renderToString(createElement(Line, { wrap, width: columns, fill: true }, words), { columns }),
  );
const letters = (text) => text.normalize().replace(/\s/g, "");

Deno.test("wrapping loses nothing, and no line is too wide", async () => {
  await fc.assert(
    fc.property(text, text, fc.integer({ min: 2, max: 20 }), fc.constantFrom("prose", "hard"), (a, b, width, wrap) => {
      const shown = drawn([bold(a), b], wrap, width);
      assert.equal(letters(shown), letters(a + b));
      assert.ok(shown.split("\n").every((line) => stringWidth(line) <= width));
    }),
    SEEDED,
  );
  assert.equal(drawn("fills rows exactly", "prose", 10), "fills rows\nexactly");
});

Deno.test("truncating marks what it cuts, at either end", async () => {
  const wraps = fc.constantFrom("truncate", "truncate-start");
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), wraps, (whole, width, wrap) => {
      const shown = drawn(red(whole), wrap, width);
      assert.ok(stringWidth(shown) <= width);
      assert.ok(stringWidth(whole) <= width ? shown === whole.trimEnd() : shown.includes("…"));
    }),
    SEEDED,
  );
});

Deno.test("control codes in text are spelt out, and never reach the terminal", async () => {
  await using ui = stage();
  const hostile = "a\x1b[2J\x07\x9b\u202e\x1b[45m\x1b]8;;x\x07b";
  const spelt = "a\\x1b[2J\\x07\\x9b\\u202e\\x1b[45m\\x1b]8;;x\\x07b";
  ui.display.print(hostile, red(hostile));
  assert.equal(await ui.screen(), `${spelt}\n${spelt}`);
  for (const code of ["\x1b[2J", "\x07", "\x9b", "\u202e", "\x1b[45m", "\x1b]"]) {
    assert.ok(!ui.written().includes(code));
  }
});

Deno.test("a component that throws is reported as an uncaught error, and prints nothing", async () => {
  await using ui = stage();
  const reported = Promise.withResolvers();
  addEventListener("error", (event) => (event.preventDefault(), reported.resolve(event.error)), { once: true });
  ui.display.follow(createElement(() => assert.fail("planted")));
  assert.equal((await reported.promise).message, "planted");
  assert.equal(await ui.screen(), "");
});

Deno.test("a list that is too long for the window scrolls with its selection", async () => {
  await using ui = stage({ rows: 10 });
  choose(ui, {
    title: "Which?",
    options: Array.from({ length: 30 }, (_, value) => ({ label: `item ${value}`, value })),
  });
  assert.match(await ui.screen(), /Which\?\n❯ item 0\n[^]*item 3\n {2}↓ 26 more\n\n.*enter choose/);
  await ui.press("up");
  assert.match(await ui.screen(), /Which\?\n {2}item 26\n[^]*❯ item 29\n {2}↑ 26 more\n/);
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
