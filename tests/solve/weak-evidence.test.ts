import assert from "node:assert/strict";
import { crowd } from "../support/crowd.ts";
import { MEND, QUIET_SHOP, read, work } from "./agent-support.ts";
import { block, BUG, FIX, solveWith, TASK } from "./support.ts";

const CHINESE = "购物车的小计没有乘以数量";
const CROWDED = { ...QUIET_SHOP, ...crowd() };
const UNTESTED = { task: CHINESE, files: CROWDED, testCommand: undefined, maxAttempts: 1, window: 4_096 };
const EDIT = block(BUG, FIX);
const ASK_FOR_CART = JSON.stringify({ status: "insufficient_context", missing_files: ["shop/cart.py"] });
const asksForWords = ({ prompt }) => prompt.includes("search words");
const isFixed = ({ result }) => result.patch.includes(`+${FIX}`);

Deno.test("a task in another language becomes search words in one short call, which counts", async () => {
  using ran = await solveWith(["Search words: cart, subtotal, quantity, zzyzx", EDIT], UNTESTED);
  const [words, solve] = ran.requests;
  assert.ok(asksForWords(words) && words.maxTokens <= 60 && isFixed(ran));
  assert.ok(solve.prompt.includes(BUG) && solve.prompt.includes("The repository holds:"));
  assert.match(ran.eventsOf("notice")[0].message, /: (cart )?subtotal quantity$/);
  const spent = ran.eventsOf("model.completed").reduce((sum, { usage }) => sum + usage.prompt, 0);
  assert.equal(ran.result.tokens.prompt, spent);
});

Deno.test("after junk or a failure in place of words, the model asks for a file from the map", async () => {
  for (const junk of ["", "I'm sorry, I cannot tune that level.", "chess", { status: 400 }]) {
    using ran = await solveWith([junk, ASK_FOR_CART, EDIT], UNTESTED);
    assert.match(ran.requests[1].prompt, /^shop\/cart\.py: subtotal/m, JSON.stringify(junk));
    assert.ok(!ran.requests[1].prompt.includes(BUG) && ran.requests[2].prompt.includes(BUG) && isFixed(ran));
    if (junk !== "chess") assert.match(ran.requests[1].prompt, /The evidence is weak/);
  }
});

Deno.test("no call is added with good evidence in any language, or where all of the code fits", async () => {
  for (const settings of [{ task: TASK }, { task: "`subtotal` 没有乘以数量" }, { files: QUIET_SHOP }]) {
    using ran = await solveWith([EDIT], { ...UNTESTED, name: "coder-30b", ...settings });
    assert.ok(ran.requests.length === 1 && isFixed(ran), settings.task);
    assert.doesNotMatch(ran.requests[0].prompt, /repository holds/);
  }
});

Deno.test("nor where the task names a definition, and is in doubt only because much else is like it", async () => {
  const alike = Array.from({ length: 30 }, (_, at) => [
    `shop/cart_${at}.py`,
    `def cart_subtotal_${at}(items, quantity):\n${"    items = [item for item in items if quantity]\n".repeat(9)}`,
  ]);
  using ran = await solveWith([EDIT], { ...UNTESTED, task: TASK, files: { ...CROWDED, ...Object.fromEntries(alike) } });
  assert.ok(ran.requests.length === 1 && isFixed(ran));
});

Deno.test("a small model can pick any definition of a repository that is shown whole", async () => {
  const helpers = Array.from({ length: 14 }, (_, at) => `def step_${at}(level):\n    return level + ${at}\n`);
  const files = { ...QUIET_SHOP, "app/steps.py": helpers.join("\n\n") };
  const reply = ({ choices }) => choices?.find((one) => one === "subtotal") ?? `\n${FIX}\n\`\`\``;
  using ran = await solveWith(reply, { ...UNTESTED, files, name: "coder-4b" });
  assert.ok(ran.requests[0].choices.length > 16 && isFixed(ran));
});

Deno.test("a tiny model, an agent and a planner get the map too", async () => {
  const onMap = /The evidence is weak[^]*^shop\/cart\.py: subtotal/m;
  using tiny = await solveWith(["", "shop/cart.py`", EDIT], { ...UNTESTED, name: "coder-1b", editFormat: "function" });
  assert.match(tiny.requests[1].prompt, onMap);
  assert.ok(tiny.requests[2].prompt.includes(BUG) && isFixed(tiny));

  using agent = await work(["", read("shop/cart.py"), MEND], { ...UNTESTED, window: 8_192 });
  assert.match(agent.prompts[1], onMap);
  assert.ok(isFixed(agent));

  using planned = await solveWith(() => "", { ...UNTESTED, quorum: 1 });
  assert.match(planned.requests.find(({ prompt }) => prompt.includes("Break the task")).prompt, onMap);
  assert.equal(planned.requests.filter(asksForWords).length, 1);
});
