import assert from "node:assert/strict";
import { GenerationError, RetrievalError } from "../../src/core/errors.ts";
import { enrich } from "../../src/knowledge/enrich.ts";
import { indexRepository } from "../../src/knowledge/indexer.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { lentTo, openModel } from "../../src/models/open.ts";
import { getConnection } from "../../src/store/connection.ts";
import { budgetOf, contextFor, openKnowledge } from "../support/knowledge.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo, testRun } from "../support/repo.ts";

const FILES = Object.fromEntries(
  ["a", "b", "c", "d"].map((name) => [`${name}.py`, `def run_${name}():\n    return 1\n`]),
);
const fileOf = ({ prompt }) => prompt.match(/(\w)\.py/)[1];
const summary = (name, rest = {}) =>
  JSON.stringify({
    purpose: `Settles invoices of kind ${name}.`,
    domain: "billing",
    concepts: ["ledger"],
    public_surface: [`run_${name}`],
    ...rest,
  });

async function summarise(repo, replies, { concurrency = 1, promote, run = testRun(repo) } = {}) {
  await using server = modelServer(replies);
  const budget = budgetOf(1_000);
  await indexRepository(run);
  const model = lentTo(run, await openModel(run, { name: server.model, baseUrl: server.url }, budget));
  return await enrich(run, { withModel: { model, budget, concurrency }, promote }).finally(() => model.close());
}

async function originsOf(repo) {
  using knowledge = await openKnowledge(repo);
  return [...await knowledge.metadata(Object.keys(FILES), 30)].sort().map(([, { origin }]) => origin);
}

Deno.test("retrieval needs index and enrich to have run, and says which", async () => {
  using repo = tempRepo(FILES);
  const refresh = () => prepareKnowledge(testRun(repo), { prepare: false, refresh: true });
  await assert.rejects(refresh(), /not been indexed/);
  await assert.rejects(enrich(testRun(repo)), RetrievalError);
  await indexRepository(testRun(repo));
  await assert.rejects(refresh(), /`cra enrich` has not run/);
  assert.deepEqual([(await enrich(testRun(repo))).described, (await enrich(testRun(repo))).described], [4, 0]);
  await refresh();
});

Deno.test("a model's summaries stay in raw until promoted, and only checked ones are", async () => {
  using repo = tempRepo(FILES);
  const replies = {
    a: summary("a"),
    b: "I cannot say.",
    c: summary("c", { public_surface: ["invented"] }),
    d: summary("d"),
  };
  const { generated, failed } = await summarise(repo, (request) => replies[fileOf(request)]);
  assert.deepEqual([generated, failed, await originsOf(repo)], [3, 1, ["code", "code", "code", "code"]]);

  repo.write({ "d.py": "def run_d():\n    return 2\n" });
  const { promoted, rejected } = await enrich(testRun(repo), { promote: true });
  const reasons = Object.fromEntries(rejected.map(({ path, reason }) => [path, reason]));
  assert.deepEqual([promoted, await originsOf(repo)], [1, ["model", "code", "code", "code"]]);
  assert.match(`${reasons["b.py"]}|${reasons["c.py"]}|${reasons["d.py"]}`, /shape\|.*invented\|.*changed/);
  assert.equal((await contextFor(repo, "the ledger misses invoices")).ranking[0].path, "a.py");
});

Deno.test("summarising resumes after a failure, runs requests at once, and estimates the rest", async () => {
  using repo = tempRepo(FILES);
  await assert.rejects(
    summarise(repo, (request, i) => i < 1 ? summary(fileOf(request)) : { status: 401 }),
    GenerationError,
  );
  const allWaiting = Promise.withResolvers();
  const run = testRun(repo);
  const result = await summarise(repo, async (request, i) => {
    if (i === 2) allWaiting.resolve();
    await allWaiting.promise;
    return summary(fileOf(request));
  }, { concurrency: 3, run });
  assert.deepEqual([result.resumed, result.generated], [1, 3]);
  assert.deepEqual(
    run.events.filter(({ label }) => label === "Summarising").map((
      { done, remaining_ms },
    ) => [done, remaining_ms >= 0]),
    [[1, true], [2, true], [3, true]],
  );
});

Deno.test("a summary that is old, or whose file changed, brings a staleness note", async () => {
  using repo = tempRepo(FILES);
  await summarise(repo, (request) => summary(fileOf(request)), { promote: true });
  const fresh = await contextFor(repo, "run_a fails", { tokens: 60 });
  assert.deepEqual([fresh.context.includes("Settles invoices of kind a."), fresh.stalenessNotes], [true, []]);

  repo.write({ "a.py": "def run_a():\n    return 2\n" });
  using raw = await getConnection("raw", { repo: repo.root });
  await raw.run(
    `INSERT INTO enrichments (task_id, at, path, content_hash, model, reply)
     SELECT task_id, '2020-01-02T00:00:00Z', path, content_hash, model, reply FROM enrichments WHERE path = 'b.py'`,
  );
  assert.equal((await enrich(testRun(repo), { promote: true })).stale, 2);
  const { context, stalenessNotes } = await contextFor(repo, "run_a and run_b fail");
  assert.match(stalenessNotes.toSorted().join("\n"), /a\.py.*has changed.*\n.*b\.py.*2020-01-02/);
  assert.match(context, /possibly stale/);
});
