import assert from "node:assert/strict";
import { testWith } from "../support/tools.ts";
import { block, BUG, FIX, SHOP, solveWith } from "./support.ts";

const LEDGER = `def post_entry(amount):\n${
  "    amount += 1\n".repeat(30)
}    raise OverflowError('ledger is closed')\n`;
// Enough code about the task to fill a small window, so that the ledger is left out of it.
const CROWD = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [
  `shop/cart_${n}.py`,
  `def cart_subtotal_${n}(items, quantity):\n${"    items = [item for item in items if quantity]\n".repeat(4)}`,
]));
const SETTINGS = { files: { ...SHOP, ...CROWD, "books/ledger.py": LEDGER }, window: 2_048 };

function asking(missing) {
  return JSON.stringify({ status: "insufficient_context", reason: "I need more.", ...missing });
}

const pythonTest = testWith("python3");

pythonTest("a request that names a symbol widens the context, and costs no attempt", async () => {
  using solved = await solveWith([asking({ missing_symbols: ["post_entry"] }), block(BUG, FIX)], SETTINGS);
  assert.deepEqual(solved.requests.map(({ prompt }) => prompt.includes("ledger is closed")), [false, true]);
  assert.deepEqual([solved.result.status, solved.result.attempts], ["solved", 1]);
});

pythonTest("a request that names nothing is a failed attempt, and one after the last loop a question", async () => {
  const replies = [asking({}), asking({ missing_files: ["books/ledger.py"] })];
  using solved = await solveWith(replies, { ...SETTINGS, maxRefinementLoops: 0 });
  assert.deepEqual(solved.outcomes, ["insufficient_context", "insufficient_context"]);
  assert.deepEqual([solved.result.status, solved.eventsOf("refinement.requested")], ["needs_input", []]);
  assert.deepEqual(solved.result.escalation.candidates, ["books/ledger.py"]);
  assert.match(solved.result.next_step, /--answer.*--max-refinement-loops/);
});

pythonTest("a request for what the repository lacks ends as a question to the user", async () => {
  using solved = await solveWith([asking({ missing_symbols: ["Zxqv"] })], { maxAttempts: 1 });
  assert.equal(solved.result.status, "needs_input");
  assert.match(solved.result.questions[0], /Zxqv/);
});

pythonTest("a failure in code outside the context brings that code into the next prompt", async () => {
  const intoLedger = "    from books.ledger import post_entry\n    return post_entry(1)";
  using solved = await solveWith([block(BUG, intoLedger), block(BUG, FIX)], SETTINGS);
  assert.deepEqual(solved.eventsOf("refinement.requested").map(({ missing }) => missing), [["books/ledger.py"]]);
  assert.deepEqual(solved.requests.map(({ prompt }) => prompt.includes("amount += 1")), [false, true]);
});
