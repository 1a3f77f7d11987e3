import assert from "node:assert/strict";
import { createBudget } from "../../src/core/limits.ts";
import { bash, edit, MEND, QUIET_SHOP, read, together, work, write } from "./agent-support.ts";
import { BUG, FIX } from "./support.ts";

const UNTESTED = { testCommand: undefined, maxAttempts: 1 };

Deno.test("one reply of repeated calls is told of, and does not stop the agent", async () => {
  const six = together(...[1, 2, 3, 4, 5, 6].map((offset) => read("shop/cart.py", { offset })));
  using ran = await work([six, six, MEND], UNTESTED);
  assert.match(ran.prompts[2], /repeating yourself/);
  assert.ok(ran.result.patch.includes(FIX));
});

Deno.test("an edit that adds the same line for ever is a circle", async () => {
  using ran = await work(() => edit("def count_items", "x = 1\ndef count_items"), { ...UNTESTED, maxSteps: 60 });
  assert.ok(ran.requests.length <= 12);
});

Deno.test("a rebuilt window keeps the error of a command that printed much first, and says that it is older", async () => {
  const failing = bash("seq 3000; echo 'ValueError: bad price'; seq 3000; exit 3");
  const floods = Array.from({ length: 8 }, (_, at) => bash(`seq ${at} 3000`));
  using ran = await work([failing, MEND, ...floods], { ...UNTESTED, window: 4_608 });
  assert.match(ran.prompts.at(-1), /latest failure of .*before your last edit:\n.*\nValueError: bad price\n/);
});

Deno.test("a call too long to stay in the window does not take the code with it", async () => {
  const table = write("shop/table.py", Array.from({ length: 520 }, (_, at) => `a${at} = ${at}\n`).join(""));
  using ran = await work([table], { ...UNTESTED, budget: createBudget(8_192, 4_400) });
  assert.deepEqual(ran.eventsOf("window.rebuilt").map(({ kept_steps }) => kept_steps), [0]);
  assert.match(ran.prompts[1], /Created shop\/table.py/);
  assert.ok(ran.prompts[1].includes(BUG));
});

Deno.test("auto counts what is attached against the room that tools need", async () => {
  const attachments = [{ name: "Output", text: "a line of output\n".repeat(2_000) }];
  const modes = [];
  for (const brought of [{}, { attachments }]) {
    using ran = await work([], { ...UNTESTED, mode: "auto", window: 4_608, ...brought });
    modes.push(ran.result.mode);
  }
  assert.deepEqual(modes, ["agent", "pipeline"]);
});

Deno.test("an agent that ends with a question for the user keeps its edits as a patch", async () => {
  using ran = await work([MEND, '{"status": "insufficient_context", "missing_symbols": ["zzyzx"]}'], UNTESTED);
  assert.deepEqual([ran.result.status, ran.result.applied], ["needs_input", false]);
  assert.ok(Deno.readTextFileSync(ran.result.patch_path).includes(FIX));
});

Deno.test("a server that fails while the agent is only asked for a test leaves the result as it was", async () => {
  const refund = edit("def count_items", "def refund(fee):\n    return -fee\n\n\ndef count_items");
  using ran = await work([refund, "Done.", { status: 401 }], { files: QUIET_SHOP, task: "Add a refund function." });
  assert.deepEqual([ran.result.status, ran.result.files], ["unverified", ["shop/cart.py"]]);
  assert.match(ran.eventsOf("warning").at(-1).message, /The patch stays/);
});
