// What a script can rely on.
import assert from "node:assert/strict";
import { BUDGET, cra, solveFlags, startCra } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { edit, JAVASCRIPT, QUICK_CHECK, TASK } from "./projects.ts";

const solveArgs = (server) => ["solve", ...solveFlags(server), "--test-command", QUICK_CHECK, "--format", "json"];

Deno.test("a task that is given leaves an open, silent standard input unread", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT)]);
  assert.equal((await startCra(repo, [...solveArgs(server), TASK]).finished).json().status, "solved");
});

Deno.test("a piped task is solved, and standard output stays JSON on a verbose first run", async () => {
  using repo = tempRepo({ ...JAVASCRIPT.files, "logo.png": new Uint8Array([137, 80, 0, 0]), ".env": "KEY=1\n" });
  await using server = modelServer([edit(JAVASCRIPT)]);
  const { code, json, stderr } = await cra(repo, [...solveArgs(server), "--verbose"], { input: `${TASK}\n` });
  assert.deepEqual([code, json().status], [0, "solved"]);
  assert.match(stderr, /Withheld 1 secret[^]*logo\.png[^]*Attempt 1/);
});

Deno.test("with no task and nothing on standard input, the error says how to give one", async () => {
  using repo = tempRepo();
  const { code, stderr } = await cra(repo, ["retrieve", ...BUDGET]);
  assert.equal(code, 2);
  assert.match(stderr, /There is no task\.\n.*--task-file/);
});

Deno.test("a model that stalls ends at the idle limit, which the error names", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([{ text: "Let me see", stall: true }]);
  const { code, json } = await cra(repo, [...solveArgs(server), TASK, "--idle-timeout", "2"]);
  assert.deepEqual([code, json().error.kind], [4, "generation"]);
  assert.match(json().error.message, /2 s.*--idle-timeout/);
});
