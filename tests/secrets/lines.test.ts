import assert from "node:assert/strict";
import { withheldPaths } from "../../src/secrets/withheld.ts";
import { tempDir } from "../support/repo.ts";
import { gateOn, utf16 } from "./support.ts";

const LONG = `    note = "wholesale buyers in the northern region get a rebate that nobody else is told of"`;
const PRICING = `import math

MARGIN = 37

def floor_price(cost):
    if cost < 0:
        raise ValueError("negative cost in the price book")
    else:
${LONG}
    return math.ceil(cost * MARGIN)
`;
const FILES = {
  ".craignore": "pricing.py\n",
  "pricing.py": PRICING,
  "cart.py": "import math\nfrom pricing import floor_price\n",
};

Deno.test("the lines of an ignored file are withheld as any tool prints them", async () => {
  using gate = await gateOn(FILES);
  const lines = PRICING.split("\n").slice(2);
  const printers = [
    (line) => line,
    (line, at) => `    ${at}\t${line}\r`,
    (line, at) => `./pricing.py:${at}:${line}`,
    (line, at) => `pricing.py-${at}-${line}`,
    (line, at) => `> ${at} | ${line.replace("    ", "\t")}`,
    (line, at) => `^1a2b3c4 (Someone 2020-01-01 ${at}) ${line}`,
    (line) => `+${line}`,
    (line) => `E       ${line}`,
  ];
  for (const print of printers) {
    const cleaned = gate.clean(lines.map(print).join("\n"));
    assert.doesNotMatch(cleaned, /MARGIN|cost|else|rebate/, String(print));
    assert.equal(cleaned.split("\n").length, lines.length);
  }
  assert.equal(gate.clean(`${LONG.slice(0, 60)}…`), "    [redacted]");
  assert.doesNotMatch(gate.clean(JSON.stringify({ source: PRICING })), /price book|rebate|ceil/);
  assert.deepEqual([gate.takeNews(), gate.takeNews()], [["lines of pricing.py"], []]);
});

Deno.test("what a visible file holds too, a lone keyword, a file's name and prose all stay", async () => {
  using gate = await gateOn({
    ...FILES,
    ".craignore": "pricing.py\nnotes/\n",
    "notes/list.txt": "deep/in/the/tree.py\nthe following\ntotal\n<<<<<<< SEARCH\n",
    "deep/in/the/tree.py": "def f(cost):\n  if cost < 0:\n    pass\n",
  });
  const text =
    "import math\n\nif cost < 0:\n\nelse:\n\ndeep/in/the/tree.py\nSee the following total\n<<<<<<< SEARCH\nMARGIN = 370";
  assert.equal(gate.clean(text), text);
  assert.deepEqual(gate.takeNews(), []);
});

Deno.test("a link to an ignored file does not make it visible", async () => {
  using gate = await gateOn(FILES, { prepare: (repo) => Deno.symlinkSync("pricing.py", repo.path("alias.py")) });
  assert.equal(gate.clean("alias.py\nMARGIN = 37"), "alias.py\n[redacted]");
});

Deno.test("earlier versions are withheld too, and so is a secret file that was deleted", async () => {
  using gate = await gateOn({ ...FILES, ".env": "OLD=long-gone-value\n" }, {
    prepare(repo) {
      repo.remove(".env");
      repo.commit("Raise it", { "pricing.py": "MARGIN = 41\n" });
      repo.write({ "pricing.py": "MARGIN = 43\n" });
    },
  });
  const { git } = gate.checkout;
  const diffs = gate.clean(git("log", "-p") + git("diff"));
  assert.doesNotMatch(diffs, /MARGIN|rebate|long-gone/);
  assert.match(diffs, /\+from pricing import floor_price/);
  await gate.openHistory();
  const shown = git("show", "HEAD~:pricing.py", "HEAD:pricing.py", "HEAD~:.env");
  assert.doesNotMatch(gate.clean(shown), /MARGIN|rebate|long-gone/);
});

Deno.test("of a huge ignored folder, a file is read once a text names it", async () => {
  const line = (n) => `return closed_source_step_${n}(argument)`;
  const many = Object.fromEntries(Array.from({ length: 700 }, (_, n) => [`big/m${n}.py`, `${line(n)}\n`]));
  using gate = await gateOn({ ".craignore": "big/\n", ".gitignore": "big/\n", ...many });
  const numbers = [...Object.keys(many).keys()];
  assert.doesNotMatch(gate.clean(numbers.map((n) => `big/m${n}.py:1:${line(n)}`).join("\n")), /closed_source/);
  const unread = numbers.find((n) => gate.clean(line(n)) === line(n));
  assert.equal(gate.clean(`File "/copy/big/m${unread}.py"\n  ${line(unread)}`).split("\n")[1], "  [redacted]");
});

Deno.test(".craignore is read however it was saved, and one that cannot be read is an error", async () => {
  const text = "# Ours alone\r\nprivate/\r\n!private/\r\npricing.py\r\n";
  for (const saved of [`\ufeff${text}`, utf16(text), utf16(text, { hasMark: false })]) {
    using folder = tempDir({ ".craignore": saved });
    assert.deepEqual(["a/Pricing.py", "private/x", ".env"].map(await withheldPaths(folder.root)), [true, false, true]);
  }
  using folder = tempDir();
  Deno.symlinkSync("gone", folder.path(".craignore"));
  await assert.rejects(withheldPaths(folder.root), /Could not read .*\.craignore/);
});

Deno.test("a notebook is withheld, or visible, by the lines of its cells", async () => {
  const notebook = (source, plot = "") => JSON.stringify({ cells: [{ source, outputs: [plot] }] }, null, 1);
  const [shared, own] = ["import pandas as pd\n", 'print("margin", revenue * 0.731 - hidden_costs)\n'];
  for (const plot of ["", "iVBO".repeat(1_100_000)]) {
    using gate = await gateOn({
      ".craignore": "private.ipynb\n",
      "private.ipynb": notebook([shared, own]),
      "open.ipynb": notebook([shared], plot),
    });
    assert.equal(gate.clean(shared + own), `${shared}[redacted]\n`);
  }
});
