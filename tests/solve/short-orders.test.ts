import assert from "node:assert/strict";
import { crowd } from "../support/crowd.ts";
import { block, SHOP, solveWith } from "./support.ts";

const IMPORT = "from shop.cart import subtotal";
const CALL = "    return subtotal(items) + 5";
const SMALL = {
  name: "coder-8b",
  testCommand: undefined,
  maxAttempts: 1,
  files: {
    ...crowd(),
    "shop/cart.py": SHOP["shop/cart.py"],
    "shop/bill.py": `${IMPORT}\n\n\ndef due(items):\n${CALL}\n`,
    "docs/prices.md": "# Prices\n\nWhat is due is the subtotal and 5 for postage.\n",
  },
};

Deno.test("a small model renames in one call, with blocks that reach the imports", async () => {
  const renamed = (line, path) => block(line, line.replace("subtotal", "net"), path);
  const edits = renamed("def subtotal(items):") + renamed(IMPORT, "shop/bill.py") + renamed(CALL, "shop/bill.py");
  using ran = await solveWith([edits], { ...SMALL, task: "Rename subtotal to net everywhere" });
  assert.equal(ran.requests.length, 1);
  assert.match(ran.requests[0].prompt, /SEARCH/);
  assert.match(ran.result.patch, /\+from shop.cart import net/);
});

Deno.test("a small model is offered the page of the docs that a task means", async () => {
  using ran = await solveWith(() => "", { ...SMALL, task: "Make `due` add 6 for postage, and update the docs" });
  assert.ok(ran.requests.some(({ choices }) => choices?.includes("docs/prices.md")));
});
