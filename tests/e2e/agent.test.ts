import assert from "node:assert/strict";
import { ADD_TEST, bash, MEND, QUIET_SHOP, read } from "../solve/agent-support.ts";
import { block, BUG, CART, FIX, SHOP, TASK } from "../solve/support.ts";
import { cra, startCra, withHome } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";

const model = (
  { url, model },
) => ["--prepare", `--model=${model}`, `--base-url=${url}`, "--context-window=16k", "--reserved-tokens=1k"];
const solving = (
  server,
) => [
  "solve",
  ...model(server),
  "--max-attempts=2",
  "--max-refinement-loops=1",
  "--test-command=python3 -S -m unittest",
];
const sent = (server) => JSON.stringify(server.requests.map(({ body }) => body.messages));

Deno.test("an agent solves an issue that no test shows, and its calls are in the log, show and the export", async () => {
  using repo = tempRepo(QUIET_SHOP);
  await using server = modelServer([read("tests/test_cart.py"), ADD_TEST, MEND, "Done."], { tools: true });
  const { code, stdout, stderr } = await cra(repo, [...solving(server), "--format=json", TASK]);
  const { status, mode, steps, task_id } = JSON.parse(stdout);
  assert.deepEqual([code, status, mode, steps], [0, "solved", "agent", 4], stderr);
  assert.match(stderr, /Edit shop\/cart.py \+1 -1/);
  const shown = (await cra(repo, ["show", task_id])).stdout;
  assert.match(shown, /Call of Edit\n {2}file_path: shop\/cart.py[^]*Edited shop\/cart.py/);
  assert.equal(shown.match(/You are a coding agent/g).length, 1);
  const { events } = JSON.parse((await cra(repo, ["runs", "--export"])).stdout);
  const { messages, tools, reply } = events.findLast(({ type }) => type === "model.completed");
  assert.deepEqual([tools.length, reply], [7, "Done."]);
  assert.deepEqual(messages.slice(0, 4).map(({ role }) => role), ["system", "user", "assistant", "tool"]);
  assert.equal(messages[3].tool_call_id, messages[2].tool_calls[0].id);
});

Deno.test("the agent's shell shows no key, no withheld line and no listener outside, and the model is told why", async () => {
  using home = tempDir({ ".ssh/id_test": "home-canary" });
  using repo = tempRepo({ ...SHOP, ".craignore": "pricing.py\n", "pricing.py": "MARGIN = 'ignored-canary-4711'\n" });
  await using outside = modelServer();
  const commands = [
    "cat $HOME/.ssh/id_test",
    `python3 -c "import urllib.request as u; u.urlopen('${outside.url}/props')"`,
    "cat -n pricing.py; git show HEAD:pricing.py; env",
  ];
  await using server = modelServer([...commands.map(bash), MEND, "Done."], { tools: true });
  const env = { ...withHome(home), PAY_API_KEY: "env-canary-0815" };
  const { stdout } = await cra(repo, [...solving(server), "--mode=agent", "--format=jsonl", TASK], { env });
  const events = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(events.at(-1).status, "solved");
  assert.doesNotMatch(sent(server) + stdout, /canary/);
  assert.equal(outside.calls.length, 0);
  for (const { output } of events.filter(({ type }) => type === "tool.completed").slice(0, 2)) {
    assert.match(output, /sandbox/);
  }
});

Deno.test("under a quorum the agent is given the whole plan", async () => {
  using repo = tempRepo(SHOP);
  const subtasks = ["Multiply by the quantity", "Run the tests"].map((description) => ({
    description,
    files: ["shop/cart.py"],
  }));
  const script = [JSON.stringify({ subtasks }), JSON.stringify({ confidence: 0.9, reasoning: "Fine." }), MEND, "Done."];
  await using server = modelServer(script, { tools: true });
  const { code, stderr } = await cra(repo, [...solving(server), "--mode=agent", "--quorum=1", TASK]);
  assert.equal(code, 0, stderr);
  assert.match(server.requests[2].prompt, /Plan:[^]*Multiply by the quantity[^]*Run the tests/);
});

Deno.test("ask streams its answer alone to standard output, and takes piped input only when asked to", async () => {
  using repo = tempRepo(SHOP);
  await using server = modelServer(() => "It adds \x1b[2Jprices, in shop/cart.py:3 and shop/cart.py:70.");
  const asking = ["ask", ...model(server), "What does subtotal add up?"];
  const plain = await cra(repo, asking, { input: "unwanted" });
  assert.deepEqual([plain.code, plain.stdout], [0, "It adds \\x1b[2Jprices, in shop/cart.py:3 and shop/cart.py:70.\n"]);
  assert.match(plain.stderr, /never shown what it cites as shop\/cart.py:70/);
  const piped = await cra(repo, [...asking, "-", "--format=json"], { input: "\x1b[31mKeyError: 'count'\x1b[0m\r\n" });
  assert.equal(JSON.parse(piped.stdout).sources[0].path, "shop/cart.py");
  assert.deepEqual(server.requests.map(({ prompt }) => /unwanted|KeyError: 'count'\n/.test(prompt)), [false, true]);
  assert.equal((await cra(repo, ["ask", ...model(server)])).code, 2);
});

Deno.test("a thread survives a kill and knows of it, and runs lists it", async () => {
  using repo = tempRepo(SHOP);
  const asked = Promise.withResolvers();
  const replies = (_, index) => index === 0 ? (asked.resolve(), { text: "Hm", stall: true }) : block(BUG, FIX);
  await using server = modelServer(replies);
  const nothing = await cra(repo, [...solving(server), "--continue", "try again"]);
  assert.deepEqual([nothing.code, /nothing to continue/.test(nothing.stderr)], [2, true]);

  const killed = startCra(repo, [...solving(server), TASK]);
  await asked.promise;
  assert.match((await cra(repo, ["ask", ...model(server), "--continue", "Why?"])).stderr, /in use by another cra/);
  killed.kill("SIGKILL");
  await killed.finished;
  const { thread_id } = JSON.parse(
    (await cra(repo, [...solving(server), "--continue", "--format=json", "try again"])).stdout,
  );
  assert.match(server.requests[1].prompt, /ignores the quantity of its items\.\nIt was interrupted/);
  assert.equal(repo.read("shop/cart.py"), CART.replace(BUG, FIX));
  assert.equal((await cra(repo, ["runs"])).stdout.split(thread_id.slice(0, 8)).length, 3);
});
