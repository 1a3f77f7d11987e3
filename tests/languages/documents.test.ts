import assert from "node:assert/strict";
import * as fc from "fast-check";
import { extractFacts } from "../../src/languages/extract.ts";

async function spans(language, lines) {
  const { definitions } = await extractFacts(language, lines.join("\n"));
  return definitions.map((it) => `${it.qualifiedName} ${it.startLine}-${it.endLine}`);
}

Deno.test("Markdown splits by heading, but not in front matter or code", async () => {
  const lines = [
    "---",
    "a: b",
    "---",
    "# Shop #",
    "Sells things.",
    "```sh",
    "# comment",
    "```",
    "",
    "Carts",
    "---",
    "x",
    "",
    "# Tax",
  ];
  assert.deepEqual(await spans("markdown", lines), ["lines 1-3 1-3", "Shop 4-12", "Shop.Carts 10-12", "Tax 14-14"]);
  assert.equal((await extractFacts("markdown", lines.join("\n"))).doc, "Sells things.");
});

Deno.test("reStructuredText splits by heading, also in a plain text file", async () => {
  const lines = ["====", "Shop", "====", "", "Carts", "=====", "x", "", "Totals", "------", "", "Taxes", "=====", "y"];
  const expected = ["Shop 1-14", "Shop.Carts 5-10", "Shop.Carts.Totals 9-10", "Shop.Taxes 12-14"];
  assert.deepEqual(await spans("rst", lines), expected);
  assert.deepEqual(await spans("text", lines), expected);
});

Deno.test("a ruled comment or a YAML separator is no heading", async () => {
  assert.deepEqual(await spans("text", ["-- Tables", "---------", "create table a;", "", "a: b", "---"]), [
    "lines 1-6 1-6",
  ]);
});

Deno.test("every line with text lies in exactly one outermost part", async () => {
  const line = fc.constantFrom("", "text", "more text", "# Title", "### Deep", "====", "----", "```", "---");
  const language = fc.constantFrom("text", "markdown", "rst");
  const holds = fc.asyncProperty(language, fc.array(line, { maxLength: 200, size: "max" }), async (language, lines) => {
    const parts = (await extractFacts(language, lines.join("\n"))).definitions.filter(({ parent }) => parent < 0);
    lines.forEach((text, index) => {
      if (text) assert.equal(parts.filter((it) => it.startLine <= index + 1 && index < it.endLine).length, 1);
    });
    assert.ok(parts.every((it) => it.kind !== "window" || it.endLine - it.startLine < 60));
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
