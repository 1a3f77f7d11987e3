import assert from "node:assert/strict";
import { assertRefused, block, edit, rewrite, written } from "./support.ts";

const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** As Jupyter writes it. Each cell's output repeats its code. */
function notebook(sources, { indent = 1, split = linesOf, outputs = ["rate = 1"] } = {}) {
  const cells = sources.map((source, at) => ({
    cell_type: "code",
    execution_count: 1,
    id: `c${at}`,
    metadata: {},
    outputs: [{ name: "stdout", output_type: "stream", text: outputs }],
    source: split(source),
  }));
  const json = JSON.stringify(
    { cells, metadata: { name: "python", scale: 0 }, nbformat: 4, nbformat_minor: 5 },
    null,
    indent,
  );
  // A number that would not survive being parsed and written again.
  return `${json.replace(/("scale": ?)0/, "$11.0")}\n`;
}

const change = (text, search, replace) => edit({ "a.ipynb": text }, block("a.ipynb", search, replace));
const changed = async (...given) => written(await change(...given))["a.ipynb"];

Deno.test("a cell's plain code is edited, and every other byte stays, in any layout", async () => {
  const layouts = [
    (sources) => notebook(sources),
    (sources) => notebook(sources, { indent: 0 }),
    (sources) => notebook(sources, { split: (text) => text }),
    (sources) => `\ufeff${notebook(sources, { indent: "\t" }).replaceAll("\n", "\r\n")}`,
    (sources) =>
      notebook([...sources, "# ü"]).replace(
        /[ü’]/g,
        (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
      ),
  ];
  for (const layout of layouts) {
    for (
      const [old, search, replace, fresh] of [
        ["rate = 1", "rate = 1", 'rate = "high"', 'rate = "high"'],
        ["rate = 1", "rate = 1", 'rate = 2\nprint("ü\\n")', 'rate = 2\nprint("ü\\n")'],
        ["if a:\n    b()\n    c()\n", "b()\nc()", "b()\nd()", "if a:\n    b()\n    d()\n"],
        ["a = 1\nb = 2", "b = 2", "", "a = 1"],
        ["a = 1", "a = 1", "", ""],
        ["show('hi')", "hi", "hi\\n", "show('hi\\n')"],
        ['t = "it’s"\nn = 1', `t = "it's"\nn = 1`, `t = "it's"\nn = 2`, 't = "it’s"\nn = 2'],
      ]
    ) assert.equal(await changed(layout(["import os", old]), search, replace), layout(["import os", fresh]));
  }
});

Deno.test("a cell is edited through its JSON, even with slips in escapes, commas and line ends", async () => {
  const text = notebook(['rate = 2\nshow("a")']);
  for (
    const [search, replace, fresh] of [
      ['    "rate = 2\\n",', '    "rate = \\"high\\"\\n",', 'rate = "high"\nshow("a")'],
      ['"rate = 2\\n",', '"rate = "high"\\n"', 'rate = "high"\nshow("a")'],
      ['"show(\\"a\\")"', '"show(\\"a\\")"\n"done()",', 'rate = 2\nshow("a")\ndone()'],
      ['"show(\\"a\\")\\n",', '"show(\\"b\\")\\n",', 'rate = 2\nshow("b")'],
      ['    "show(\\"a\\")"\n   ]', "   ]", "rate = 2"],
      ['"source": [\n "rate = 2\\n",', '"source": [\n "a = 0",\n "rate = 2\\n",', 'a = 0\nrate = 2\nshow("a")'],
      ['show(\\"a\\")', 'show(\\"b\\")', 'rate = 2\nshow("b")'],
      ["rate = 2", 'rate = \\"high\\"', 'rate = "high"\nshow("a")'],
      ["rate = 2", "rate = 3\\nfee = 4", 'rate = 3\nfee = 4\nshow("a")'],
    ]
  ) assert.equal(await changed(text, search, replace), notebook([fresh]), replace);
});

Deno.test("a diff edits a cell, as code or as JSON", async () => {
  for (const hunk of [' a = 1\n-b = 2\n+b = "x"', '     "a = 1\\n",\n-    "b = 2"\n+    "b = \\"x\\""\n    ]']) {
    const outcome = await edit(
      { "a.ipynb": notebook(["a = 1\nb = 2"]) },
      `--- a/a.ipynb\n+++ b/a.ipynb\n@@ @@\n${hunk}\n`,
    );
    assert.equal(written(outcome)["a.ipynb"], notebook(['a = 1\nb = "x"']));
  }
});

Deno.test("a cell's code finds its notebook among several", async () => {
  const files = { "x/a.ipynb": notebook(['a = "1"\nb = 2']), "y/a.ipynb": notebook(["c = 3"]) };
  assert.deepEqual(written(await edit(files, block("a.ipynb", 'a = "1"\nb = 2', "a = 0"))), {
    "x/a.ipynb": notebook(["a = 0"]),
  });
});

Deno.test("SEARCH must fit one cell, and a miss is shown as plain code", async () => {
  const text = notebook(['a = "1"\nn = 1', "b = 2\nn = 1"]);
  assertRefused(await change(text, "n = 1", "n = 2"), /matches cells 1, 2 of a\.ipynb/);
  assertRefused(await change(text, "n = 1\nb = 2", "n = 2"), /spans cells/);
  assertRefused(await change(text, 'a = "2"', "a = 3"), /not in the cells of a\.ipynb[^]*\na = "1"\n/);
});

Deno.test("the rest of a notebook may change while it stays valid", async () => {
  const text = notebook(["a = 1"]);
  assert.equal(await changed(text, '"name": "python",', '"name": "julia",'), text.replace("python", "julia"));
  const add = (cell) => change(text, ' "cells": [', ` "cells": [\n  ${cell},`);
  const cell = { cell_type: "markdown", id: "new", metadata: {}, source: ["# Title"] };
  assert.deepEqual(JSON.parse(written(await add(JSON.stringify(cell)))["a.ipynb"]).cells[0], cell);
  for (
    const [fault, feedback] of [
      [{ cell_type: "code" }, /a code cell needs "outputs"/],
      [{ cell_type: "python" }, /"cell_type" is/],
      [{ id: "c0" }, /"id" of its own/],
      [{ outputs: [] }, /a markdown cell has no "outputs"/],
      [{ source: [1] }, /list of strings/],
    ]
  ) assertRefused(await add(JSON.stringify({ ...cell, ...fault })), feedback);
  assertRefused(await add("{"), /breaks the syntax of a\.ipynb[^]*plain code/);
  assertRefused(await edit({}, block("b.ipynb", "", "rate = 1")), /breaks the syntax of b\.ipynb/);
  assertRefused(await edit({}, block("b.ipynb", "", "{}")), /a notebook needs "cells"/);
  assert.equal(written(await edit({}, block("b.ipynb", "", text.trimEnd())))["b.ipynb"], text);
});

const sourcesOf = (text) => JSON.parse(text).cells.map(({ source }) => [source].flat().join(""));

Deno.test("an edit may quote the headings that cells are shown under", async () => {
  const text = notebook(["n = 1", "n = 1\nm = 2", ""]);
  const second = notebook(["n = 1", "n = 5\nm = 2", ""]);
  assert.equal(await changed(text, "# %% cell 2\nn = 1", "# %% cell 2\nn = 5"), second);
  assert.equal(await changed(text, "# %% cell 2\nn = 1", "n = 5"), second);
  assert.equal(
    await changed(text, "n = 1\n# %% cell 2\nn = 1", "n = 0\n\n# %% cell 2\nn = 5"),
    notebook(["n = 0", "n = 5\nm = 2", ""]),
  );
  assert.deepEqual(sourcesOf(await changed(text, "# %% cell 3", "# %% cell 3\nk = 3")).at(-1), "k = 3");
  assertRefused(await change(text, "n = 1\n# %% cell 2\nn = 1", "n = 7"), /Keep the line "# %% cell 2"/);
});

Deno.test("a new heading adds a cell, laid out like the others", async () => {
  for (const indent of [1, 2, 0]) {
    const text = notebook(["a = 1", "b = 2"], { indent });
    const added = await changed(text, "a = 1", "a = 1\n\n# %% new cell [markdown]\nSay hi.\n# %% cell 2\nc = 3\nd = 4");
    const { cells } = JSON.parse(added);
    assert.deepEqual(sourcesOf(added), ["a = 1", "Say hi.", "c = 3\nd = 4", "b = 2"]);
    assert.deepEqual(cells.map(({ outputs }) => outputs?.length), [1, undefined, 0, 1]);
    assert.equal(added.replace("1.0", "1"), `${JSON.stringify(JSON.parse(added), null, indent)}\n`);
  }
  const first = await changed(notebook(["a = 1"]), "# %% cell 1", "# %% new cell\nimport os\n# %% cell 1");
  assert.deepEqual(sourcesOf(first), ["import os", "a = 1"]);
});

Deno.test("a cell's code must still parse, magics aside", async () => {
  const text = notebook(["%matplotlib inline\na = 1", "%%bash\nls -l | wc"]);
  assertRefused(await change(text, "a = 1", "a = (1"), /breaks the syntax of a\.ipynb/);
  const magics = "a = 2\nif a:\n    !pip install \\\n  -q x\nfiles = !ls *.py\n%time b = a\nlen?";
  assert.match(sourcesOf(await changed(text, "a = 1", magics))[0], /len\?$/);
  assert.match(await changed(text, "ls -l | wc", "echo $(ls) && if"), /echo/);
});

Deno.test("pasted data that is shown as a mark survives an edit that copies the mark", async () => {
  const [one, two, MARK] = ["ACGT".repeat(200), "TTGA".repeat(200), "[data left out]"];
  const code = (first, second, last = "return 1") =>
    `def gc():\n    add("${first}")\n    add("${second}")\n    ${last}`;
  const [text, shown] = [notebook([code(one, two)]), code(MARK, MARK)];
  const fresh = code(MARK, MARK, "return 2");
  assert.equal(await changed(text, shown, fresh), notebook([code(one, two, "return 2")]));
  assert.equal(written(await rewrite("a.ipynb", text, ["gc", fresh, 2]))["a.ipynb"], await changed(text, shown, fresh));
  assert.equal(
    await changed(text, shown, shown.replaceAll("add", "put")),
    notebook([code(one, two).replaceAll("add", "put")]),
  );
  for (const unclear of [shown.replace(/.*add.*\n/, ""), `def gc():\n    pass\n# %% new cell\nadd("${MARK}")`]) {
    assertRefused(await change(text, shown, unclear), /would write \[data left out\]/);
  }
});

Deno.test("a rewritten function's import goes below the magics that open its cell", async () => {
  const head = "%%time\n# Once.\n!pip install sep\n";
  const text = notebook([`${head}def f():\n    return 1`]);
  const outcome = await rewrite("a.ipynb", text, ["f", "import sep\ndef f():\n    return sep.x", 5]);
  assert.deepEqual(sourcesOf(written(outcome)["a.ipynb"]), [`${head}import sep\n\n\ndef f():\n    return sep.x`]);
});

Deno.test("a line that goes on with a statement is no magic", async () => {
  const fresh = `a = ("%s"\n     %name)\nb = 7 \\\n  %size\nc = """\n!bang"""\n!ls`;
  assert.deepEqual(sourcesOf(await changed(notebook(["a = 1"]), "a = 1", fresh)), [fresh]);
});
