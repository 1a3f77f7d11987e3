import assert from "node:assert/strict";
import { bareLoop } from "../../scripts/solve/bare-loop.ts";
import { runTask } from "../../scripts/solve/run-task.ts";
import { git } from "../../src/git/run.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { BUG, CART, FIX, SHOP, WRONG } from "../solve/support.ts";

const test = testWith("pytest");

async function run(agent, replies, settings = {}) {
  using repo = tempRepo(SHOP);
  using folder = tempDir();
  await git(folder.root, ["clone", "--quiet", repo.root, "a__shop"]);
  await using server = modelServer(replies);
  const task = {
    id: "shop",
    repo: "a/shop",
    commit: (await git(repo.root, ["rev-parse", "HEAD"])).trim(),
    test_command: "python3 -m pytest -q",
    file: "shop/cart.py",
    definition: "subtotal",
    report: "The subtotal is too low.",
  };
  const limits = { model: server.model, contextWindow: 8_192, replyCap: 1_024, attempts: 3 };
  const setting = { ...limits, baseUrl: server.url, clones: folder.root, work: folder.path("work"), ...settings };
  return await runTask(task, "agent", agent, setting);
}

test("with the tests hidden the suite passes, and they still tell a right patch from a wrong one", async () => {
  for (const [line, solved] of [[FIX, true], [WRONG, false]]) {
    const agent = async ({ checkout }) => {
      const tests = await Deno.readTextFile(`${checkout}/tests/test_cart.py`);
      assert.deepEqual(tests.match(/def test_\w+/g), ["def test_count"]);
      await Deno.writeTextFile(`${checkout}/shop/cart.py`, CART.replace(BUG, line));
      return { log: "" };
    };
    const result = await run(agent, [], { hidesTests: true });
    assert.deepEqual([result.applied, result.solved], [true, solved]);
  }
});

test("the bare loop tries until the tests pass, and sees only the function of a long file", async () => {
  const prompts = [];
  const result = await run(bareLoop, ({ prompt }) => {
    prompts.push(prompt);
    return `\`\`\`python\ndef subtotal(items):\n${prompts.length === 1 ? WRONG : FIX}\n\`\`\``;
  }, { replyCap: 30 });
  assert.deepEqual([result.solved, result.calls], [true, 2]);
  assert.match(prompts[1], /price \+ quantity[^]*8 != 15/);
  assert.doesNotMatch(prompts[0], /def count_items/);
});
