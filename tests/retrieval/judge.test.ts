import assert from "node:assert/strict";
import { TaskContext } from "../../src/context/task-context.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { lentTo, openModel } from "../../src/models/open.ts";
import { crowd } from "../support/crowd.ts";
import { budgetOf, contextFor, openKnowledge, STORE } from "../support/knowledge.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo, testRun } from "../support/repo.ts";

/** It fits most of the crowd equally well. */
const DOUBTFUL = `The level is tuned too high\n${"It has been like this for a while now.\n".repeat(200)}`;
const SURE = "Cart.total() in shop/cart.py rounds up the level of the tax";
const NAMED = ["scope", "judge", "precision"];

/** It has had its search words, so the judge's is the only call. */
async function judged(repo, reply, { tokens = 2_000, name = "test-model", task = DOUBTFUL, then, ...request } = {}) {
  await using server = modelServer(() => reply, { models: [name] });
  const run = testRun(repo);
  const budget = budgetOf(tokens);
  const model = lentTo(run, await openModel(run, { name, baseUrl: server.url }, budget));
  await using context = await TaskContext.open(run, {
    task,
    budget,
    model,
    searchWords: "",
    stages: NAMED,
    ...request,
  });
  await then?.(context);
  const { current } = context;
  return { ...current, order: current.ranking.map(({ path }) => path), run, requests: server.requests };
}

const listIn = ({ prompt }) => prompt.match(/(?<=^\d+\. ).*/gm);

Deno.test("the judge", async (t) => {
  using repo = tempRepo({ ...STORE, ...crowd(72) });
  using _knowledge = await openKnowledge(repo);
  const before = (await contextFor(repo, DOUBTFUL)).ranking.map(({ path }) => path);

  await t.step("sees bare paths beyond those that were read, and can bring one to the top", async () => {
    const { order, ranking, files, requests } = await judged(repo, '{"files": [35, 3, 35, 99]}');
    const list = listIn(requests[0]);
    assert.ok(list.length > before.length && list.length <= 50 && !before.includes(list[34]));
    assert.doesNotMatch(requests[0].prompt, /def /);
    assert.deepEqual([order[0], order[1], files[0].path], [list[34], before[2], list[34]]);
    assert.match(ranking[0].reasons[0], /judge/);
    assert.ok(Math.abs(ranking.reduce((sum, { score }) => sum + score, 0) - 1) < 0.01);
  });

  await t.step("does not overrule a file that is all but certain", async () => {
    const { order } = await judged(repo, '{"files": [4, 5]}', { task: SURE });
    assert.equal(order[0], "shop/cart.py");
  });

  await t.step("reads paths in place of numbers, and takes a copy of the list for no opinion", async () => {
    assert.equal((await judged(repo, `I would change \`${before[5]}\`.`)).order[0], before[5]);
    const { ranking } = await judged(repo, "[1, 2, 3, 4, 5, 6]");
    assert.doesNotMatch(ranking[0].reasons[0], /judge/);
  });

  await t.step("leaves the order, with a warning, when the answer is unusable", async () => {
    const junk = ["", "The second one.", '{"files": [99]}', "return items[2]", { text: "[2]", finish: "length" }];
    for (const reply of junk) {
      const { order, run } = await judged(repo, reply);
      assert.deepEqual([order, run.warnings().length], [before, 1], JSON.stringify(reply));
    }
  });

  await t.step("stays within a small budget, or does not ask", async () => {
    assert.ok(countTokens((await judged(repo, '{"files": [1]}', { tokens: 160 })).requests[0].prompt) <= 160);
    const { requests, run } = await judged(repo, '{"files": [1]}', { tokens: 40 });
    assert.deepEqual([requests.length, run.warnings().filter((text) => /judge/.test(text)).length], [0, 1]);
  });

  await t.step("runs unasked only for a model known to be large, in doubt", async () => {
    const calls = async (settings) =>
      (await judged(repo, "[2]", { stages: undefined, name: "coder-14b", ...settings })).requests.length;
    assert.equal(await calls({}), 1);
    const without = [{ name: "coder-4b" }, { name: "test-model" }, { task: SURE }, { stages: ["scope", "precision"] }];
    for (const settings of [...without, { files: ["shop/tax.py"] }, { tokens: 30_000 }]) {
      assert.equal(await calls(settings), 0, JSON.stringify(settings));
    }
  });

  await t.step("is asked once for a task, and unasked its failure is not the task's", async () => {
    const settings = { stages: undefined, name: "coder-14b", then: (context) => context.narrow(500) };
    const once = await judged(repo, "[7]", settings);
    assert.deepEqual([once.requests.length, once.order[0]], [1, before[6]]);
    const failed = await judged(repo, { status: 400 }, settings);
    assert.deepEqual([failed.order, failed.run.warnings().length], [before, 1]);
  });
});
