import assert from "node:assert/strict";
import { openProject } from "../../mod.ts";
import { edit, JAVASCRIPT, QUICK_CHECK, TASK } from "../e2e/projects.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

const PLAN = JSON.stringify({ subtasks: [{ description: "Subtract the discount", files: [JAVASCRIPT.path] }] });
const VOTE = JSON.stringify({ confidence: 0.9, reasoning: "Fine." });
/** In place, so that no copy is left in the cache of whoever runs the tests. */
const SOLVE = { kind: "solve", task: TASK, in_place: true };

const open = (repo, server) =>
  openProject(repo.root, {
    model: server.model,
    base_url: server.url,
    context_window: 8_192,
    reserved_tokens: 512,
    max_attempts: 1,
    max_refinement_loops: 0,
    test_command: QUICK_CHECK,
  });
const openings = (server) => server.calls.filter(({ path }) => path === "/props").length;

Deno.test("a model outlives an interrupted run, reports to the next, and opens anew for other settings", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer((_, index) => index === 0 ? { text: "Hm", stall: true } : edit(JAVASCRIPT));
  await using project = await open(repo, server);
  const [thread, stop, first, second] = [project.thread(), new AbortController(), [], []];
  const onEvent = (event) => (first.push(event), event.type === "model.delta" && stop.abort());
  await assert.rejects(thread.send(SOLVE, { signal: stop.signal, onEvent }), { kind: "interrupted" });
  const heard = first.length;

  const { status } = await thread.send({ ...SOLVE, dry_run: true }, { onEvent: (event) => second.push(event) });
  assert.deepEqual([status, openings(server), first.length], ["solved", 1, heard]);
  assert.ok(second.some(({ type }) => type === "model.completed"));
  await thread.send({ ...SOLVE, dry_run: true, seed: 5 });
  assert.equal(openings(server), 2);
});

Deno.test("a thread takes its tasks in turn, each from the files as the last left them", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT), "Nothing to do."]);
  await using project = await open(repo, server);
  const thread = project.thread();
  const [first] = await Promise.all([thread.send(SOLVE), thread.send(SOLVE)]);
  assert.ok(first.applied);
  assert.deepEqual(server.requests.map(({ prompt }) => prompt.includes(JAVASCRIPT.fix)), [false, true]);
});

Deno.test("the events of calls that overlap are told apart by their ids", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  const reply = (_, index) => index === 0 ? PLAN : { text: VOTE + " ".repeat(index), chunkDelayMs: 2 };
  await using server = modelServer(reply, { protocol: "vllm" });
  await using project = await open(repo, server);
  const events = [];
  await project.plan({ task: TASK }, { onEvent: (event) => events.push(event) });
  const calls = [...Map.groupBy(events.filter(({ call_id }) => call_id), ({ call_id }) => call_id).values()];
  assert.equal(calls.length, 4);
  for (const [fitted, started, ...rest] of calls) {
    assert.deepEqual([fitted.type, started.type], ["prompt.fitted", "model.started"]);
    assert.equal(rest.slice(0, -1).map(({ text }) => text).join(""), rest.at(-1).reply);
  }
});

Deno.test("a mistyped key or value is refused before anything runs", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT)]);
  await assert.rejects(
    openProject(repo.root, { baseUrl: server.url }),
    /baseUrl is not taken here. Did you mean base_url\?/,
  );
  await using project = await open(repo, server);
  await assert.rejects(project.thread().send({ ...SOLVE, dryRun: true, max_attempts: 0 }), {
    kind: "schema",
    problems: [
      "dryRun is not taken here. Did you mean dry_run?",
      "max_attempts must be a whole number, at least 1, not 0",
    ],
  });
  await assert.rejects(project.thread().send({ ...SOLVE, kind: "fix" }), /no request of the kind fix/);
  await assert.rejects(project.thread().send({ ...SOLVE, task: " " }), /There is no task/);
  await assert.rejects(project.query({ question: "symbols", subject: "total" }), { kind: "usage" });
  assert.deepEqual([server.requests.length, await project.runs({ all: true })], [0, []]);
});

Deno.test("a missing setting is asked for, or else listed", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using project = await openProject(repo.root, { context_window: 4_096 });
  await assert.rejects(project.retrieve({ task: TASK }), /--reserved-tokens/);
  const { budget } = await project.retrieve({ task: TASK }, { askUser: { setting: () => Promise.resolve("1k") } });
  assert.equal(budget.reserved_tokens, 1_024);
});
