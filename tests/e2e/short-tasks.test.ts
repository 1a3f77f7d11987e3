// What people really type: one line, in their own language, naming a file in passing.
import assert from "node:assert/strict";
import { countTokens } from "../../src/core/tokens.ts";
import { QUIET_SHOP } from "../solve/agent-support.ts";
import { BUG, FIX } from "../solve/support.ts";
import { BUDGET, cra, MCP_OPENING, mcpCall, searchReplace, solveFlags } from "../support/cli.ts";
import { crowd } from "../support/crowd.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

const CHINESE = "购物车的小计没有乘以数量";
const DEFINITION = "def getsizeof(value):";
const CALL = "    return getsizeof(entry) + 8";
const NEWEST = "Unreleased\n----------\n\n- Nothing yet.\n";
const RELEASES = Array.from(
  { length: 400 },
  (_, at) => `1.${400 - at}.0\n-------\n\n- Tuned the level of part ${at}.\n- Dropped an old platform.\n`,
);
const FILES = {
  ...QUIET_SHOP,
  ...crowd(),
  "cache/sizes.py": `${DEFINITION}\n    return len(value)\n`,
  "cache/store.py": `from cache.sizes import getsizeof\n\n\ndef weigh(entry):\n${CALL}\n`,
  "CHANGELOG.rst": ["Changes\n=======\n", NEWEST, ...RELEASES].join("\n"),
};

async function solve(repo, task, replies) {
  await using server = modelServer(replies);
  const ran = await cra(repo, ["solve", task, ...solveFlags(server), "--no-test", "--dry-run", "--format", "json"]);
  return { ...ran, prompts: server.requests.map(({ prompt }) => prompt) };
}

Deno.test("one line of a task", async (t) => {
  using repo = tempRepo(FILES);

  await t.step("to rename shows the definition and its caller, with no further call", async () => {
    const edits = searchReplace("cache/sizes.py", DEFINITION, "def sizeof(value):") +
      searchReplace("cache/store.py", "from cache.sizes import getsizeof", "from cache.sizes import sizeof") +
      searchReplace("cache/store.py", CALL, CALL.replace("getsizeof", "sizeof"));
    const { prompts, json } = await solve(repo, "Rename getsizeof to sizeof everywhere", [edits]);
    assert.ok(prompts.length === 1 && prompts[0].includes(DEFINITION) && prompts[0].includes(CALL));
    assert.deepEqual(json().files, ["cache/sizes.py", "cache/store.py"]);
  });

  await t.step("in another language is searched for by the model's words", async () => {
    const { prompts, json, stderr } = await solve(repo, CHINESE, [
      "cart subtotal quantity",
      searchReplace("shop/cart.py", BUG, FIX),
    ]);
    assert.ok(prompts[1].includes(BUG) && json().patch.includes(`+${FIX}`));
    assert.match(stderr, /Searching by the model's words too: .*subtotal/);
  });

  await t.step("that names a long file shows the part of it to edit", async () => {
    const edits = searchReplace("shop/cart.py", BUG, FIX) +
      searchReplace("CHANGELOG.rst", "- Nothing yet.", "- The subtotal counts quantities.");
    const task = "Make subtotal multiply by the quantity, and note it in CHANGELOG.rst";
    const { prompts, json } = await solve(repo, task, [edits]);
    assert.ok(prompts[0].includes(BUG) && prompts[0].includes(NEWEST));
    assert.deepEqual(json().files.toSorted(), ["CHANGELOG.rst", "shop/cart.py"]);
  });

  await t.step("gets a confidence from retrieve, and with weak evidence a map, in every format", async () => {
    const good = await cra(repo, ["retrieve", "subtotal ignores the quantity", ...BUDGET, "--format", "json"]);
    assert.ok(good.json().confidence > 0.5 && !good.json().weak);
    assert.ok(good.stderr.includes(`tokens, confidence ${Math.round(good.json().confidence * 100)}%)`));

    const { code, jsonLines, stderr } = await cra(repo, ["retrieve", CHINESE, ...BUDGET, "--format", "jsonl"]);
    const [event, result] = [jsonLines().find(({ type }) => type === "retrieval.completed"), jsonLines().at(-1)];
    assert.deepEqual([code, event.weak, event.map, result.weak, result.confidence], [0, true, true, true, 0]);
    assert.match(result.context, /^The evidence is weak[^]*^shop\/cart\.py: subtotal/m);
    assert.equal(result.budget.used, countTokens(result.context));
    assert.match(stderr, /Context: a map of the repository[^]*the evidence is weak/);

    const input = MCP_OPENING + mcpCall("retrieve", { task: CHINESE });
    const { content, structuredContent } = (await cra(repo, ["mcp"], { input })).jsonLines().at(-1).result;
    assert.deepEqual([content[0].text, structuredContent.weak, structuredContent.confidence], [
      result.context,
      true,
      0,
    ]);
  });
});
