import assert from "node:assert/strict";
import { Langextract } from "../../src/context/recovery/feedback/langextract.ts";
import { testRun } from "../support/repo.ts";
import { recoveryIn, sharedRepo } from "./support.ts";

const repo = sharedRepo();

function service(analyse, health = () => new Response("ok")) {
  const calls = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    calls.push({ pathname, body: await request.text() });
    return pathname === "/health" ? health() : Response.json(analyse());
  });
  return { url: `http://127.0.0.1:${server.addr.port}/`, calls, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("the service is asked first, after one health check, in either spelling", async () => {
  await using served = service(() => ({
    concepts: [{ concept: "agent patterns", score: 0.9 }, { text: "mail/outbox.py", confidence: 0.8 }],
    themes: [{ theme: "weather", weight: 0.59 }],
    domains: [{ name: "database", confidence: 0.7 }],
  }));
  await using task = await recoveryIn(repo, { langextractUrl: served.url });
  const { requests } = await task.ask("Something is amiss.");
  assert.deepEqual(requests.map(({ kind, target, status }) => [kind, target, status]), [
    ["concept", "agent patterns", "recovered"],
    ["file", "mail/outbox.py", "recovered"],
    ["concept", "database", "recovered"],
  ]);
  await task.ask("Something else.");
  assert.deepEqual(served.calls.map(({ pathname }) => pathname), ["/health", "/analyze/semantic", "/analyze/semantic"]);
  assert.deepEqual(JSON.parse(served.calls[1].body).content, "Something is amiss.");
});

Deno.test("a reply of the wrong shape leaves the work to the built-in parser, with one warning", async () => {
  for (const reply of [[], { concepts: "none" }, { concepts: [{ concept: "x", score: 7 }] }]) {
    await using served = service(() => reply);
    await using task = await recoveryIn(repo, { langextractUrl: served.url });
    await task.ask("I need the agent patterns.");
    await task.ask("I need node types.");
    assert.deepEqual(task.recovery.ledger.files, ["docs/AGENT_PATTERNS.md", "docs/NODES.md"]);
    assert.deepEqual([task.run.warnings().length, served.calls.length], [1, 2]);
  }
});

Deno.test("the circuit opens on a failure, and lets a health check through after a minute", async () => {
  let [now, status] = [0, 503];
  const pattern = { pattern_type: "retry", description: "retry loops", strength: 0.8 };
  await using served = service(() => ({ patterns: [pattern] }), () => new Response("", { status }));
  const run = testRun(repo);
  const client = new Langextract(run, served.url, () => now);
  const kindsAt = async (time) => (now = time, (await client.analyse("text", "task")).map(({ kind }) => kind));
  assert.deepEqual([await kindsAt(0), await kindsAt(59_000), await kindsAt(60_000)], [[], [], []]);
  assert.equal(served.calls.length, 2);
  status = 200;
  assert.deepEqual(await kindsAt(120_000), ["example"]);
  assert.match(run.warnings().join("\n"), /^[^\n]*status 503[^\n]*$/);
});

Deno.test("an address that is none is a warning too", async () => {
  const run = testRun(repo);
  assert.deepEqual(await new Langextract(run, "not an address").analyse("text", "task"), []);
  assert.equal(run.warnings().length, 1);
});
