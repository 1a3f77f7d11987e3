import assert from "node:assert/strict";
import { countTokens } from "../../src/core/tokens.ts";
import { lentTo, openModel } from "../../src/models/open.ts";
import { budgetOf, contextFor, openKnowledge, STORE } from "../support/knowledge.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo, testRun } from "../support/repo.ts";

const TASK = `The cart total has the wrong tax\n${"It has been like this for a while now.\n".repeat(200)}`;

async function judged(repo, reply, tokens = 2_000) {
  await using server = modelServer([reply]);
  const run = testRun(repo);
  const model = lentTo(run, await openModel(run, { name: server.model, baseUrl: server.url }, budgetOf(tokens)));
  const { ranking } = await contextFor(repo, TASK, { tokens, run, model, stages: ["scope", "judge", "precision"] });
  await model.close();
  return { order: ranking.map(({ path }) => path), ranking, warnings: run.warnings(), requests: server.requests };
}

Deno.test("the judge", async (t) => {
  using repo = tempRepo(STORE);
  using _knowledge = await openKnowledge(repo);
  const before = (await contextFor(repo, TASK)).ranking.map(({ path }) => path);

  await t.step("reorders the best files from their outlines", async () => {
    const { order, ranking, requests } = await judged(repo, '{"files": [3, 1, 3]}');
    assert.deepEqual(order, [before[2], before[0], before[1], ...before.slice(3)]);
    assert.match(ranking[0].reasons[0], /judge/);
    assert.match(requests[0].prompt, /def total\(self\)/);
    assert.doesNotMatch(requests[0].prompt, /math\.ceil/);
  });

  await t.step("leaves the order, with a warning, when the answer is unusable", async () => {
    for (const reply of ["The second one.", '{"files": [99]}', { text: '{"files": [2]', finish: "length" }]) {
      const { order, warnings } = await judged(repo, reply);
      assert.deepEqual([order, warnings.length], [before, 1]);
    }
  });

  await t.step("stays within a small budget, or does not ask", async () => {
    assert.ok(countTokens((await judged(repo, '{"files": [1]}', 160)).requests[0].prompt) <= 160);
    const { requests, warnings } = await judged(repo, '{"files": [1]}', 40);
    assert.deepEqual([requests.length, warnings.length], [0, 1]);
  });
});
