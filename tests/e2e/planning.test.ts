import assert from "node:assert/strict";
import { isVote, lacking, ONE_STEP, PROJECT, TASK, vote } from "../context/support.ts";
import { BUDGET, cra, craInTerminal, searchReplace, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { terminalTest } from "../support/tools.ts";

const CONFIG = ".clean_room/config.toml";
const planArguments = (
  server,
  ...more
) => ["plan", TASK, "--prepare", "--model", server.model, "--base-url", server.url, ...BUDGET, ...more];

/** Voters that complain until their prompt holds all of these texts. */
function votersWanting(texts, complaint, edit) {
  return modelServer((request) => {
    if (isVote(request)) return texts.every((text) => request.prompt.includes(text)) ? vote(0.9) : complaint;
    return request.prompt.includes("Break the task") ? ONE_STEP : edit;
  });
}

const saying = (reasoning, confidence = 0.5) => vote(confidence, { reasoning, failure_category: "missing_context" });

Deno.test("a plan that needs the architecture conventions reads that document and passes, as stats then show", async () => {
  using repo = tempRepo(PROJECT);
  repo.write({ [CONFIG]: '[prices."test-model"]\ninput = 3\noutput = 15\n' });
  await using server = votersWanting(["money is whole pence"], saying("This needs the architecture conventions."));
  const planned = await cra(repo, planArguments(server, "--format", "json"));
  const { status, rounds, recovered_files, subtasks, votes, tokens } = planned.json();
  assert.deepEqual([planned.code, status, rounds, recovered_files], [0, "passed", 2, ["ARCHITECTURE.md"]]);
  assert.deepEqual([subtasks[0].files, votes.length, repo.git("status", "-s", "-uno")], [["shop/cart.py"], 3, ""]);

  const stats = (await cra(repo, ["stats", "--since", "7d", "--format", "json"])).json();
  assert.deepEqual([stats.success_rate, stats.escalation_rate, stats.saved.calls], [1, 0, 4]);
  const cost = stats.phases.reduce((sum, phase) => sum + phase.cost, 0);
  assert.ok(Math.abs(cost - (tokens.prompt * 3 + tokens.completion * 15) / 1e6) < 1e-7);
  assert.match(
    (await cra(repo, ["stats"])).stdout,
    /Recovered +1 \(100%\)[^]*1 +the architecture conventions[^]*Saved: \d/,
  );
  assert.match((await cra(repo, ["stats", "--since", "2999-01-01"])).stdout, /No run/);
  assert.equal((await cra(repo, ["stats", "--since", "2026-02-31"])).code, 2);
});

Deno.test("a plan that needs the database schema and the agent patterns reads both", async () => {
  using repo = tempRepo(PROJECT);
  const complaint = saying("It needs the database schema and the agent patterns.");
  await using server = votersWanting(["an id and a buyer", "one message at a time"], complaint);
  const { code, stdout } = await cra(repo, planArguments(server));
  assert.equal(code, 0);
  assert.match(stdout, /Passed[^]*recovered docs\/DB_SCHEMA.md[^]*recovered docs\/AGENT_PATTERNS.md/);
});

Deno.test("an unclear task escalates, and --answer and --file on the next run supply what was asked", async () => {
  using repo = tempRepo(PROJECT);
  const unclear = vote(0.2, { reasoning: "The task is unclear.", failure_category: "unclear_task" });
  await using server = votersWanting(["To whole pounds", "class Vault"], unclear);
  const first = await cra(repo, planArguments(server, "--format", "json"));
  const { status, rounds, questions } = first.json();
  assert.deepEqual([first.code, status, rounds], [3, "needs_input", 1]);
  assert.match(questions[0], /What exactly should be done/);
  const second = await cra(repo, planArguments(server, "--answer", "To whole pounds", "--file", "auth/tokens.py"));
  assert.equal(second.code, 0);
});

Deno.test("the same complaint twice escalates at once, with retries to spare", async () => {
  using repo = tempRepo(PROJECT);
  await using server = votersWanting(["never shown"], saying("This needs the architecture conventions."));
  const env = { CONTEXT_RECOVERY_MAX_RETRIES: "9" };
  const result = await cra(repo, planArguments(server, "--format", "json"), { env });
  const { rounds, escalation } = result.json();
  assert.deepEqual([result.code, rounds, escalation.cause], [3, 2, "repeated_need"]);
  assert.match(escalation.tried[0], /read ARCHITECTURE.md/);
});

Deno.test("a design review rejected at 0.55 reads three or more files and completes", async () => {
  using repo = tempRepo(PROJECT);
  const complaint = saying("The design lacks architecture patterns, node types and the events table's schema.", 0.55);
  const edit = searchReplace(
    "shop/cart.py",
    "        return math.ceil(net + tax_for(net))",
    "        return math.floor(net + tax_for(net))",
  );
  await using server = votersWanting(["layers import", "reducer nodes", "CREATE TABLE events"], complaint, edit);
  const flags = [...solveFlags(server), "--no-test", "--quorum", "3", "--format", "jsonl"];
  const result = await cra(repo, ["solve", TASK, ...flags]);
  const events = result.jsonLines();
  assert.deepEqual(events.filter(({ type }) => type === "quorum.completed").map((one) => one.confidence), [0.55, 0.9]);
  assert.ok(events.at(-1).plan.recovered_files.length >= 3);
  assert.match(server.requests.at(-1).prompt, /CREATE TABLE events/);
  assert.deepEqual([result.code, repo.read("shop/cart.py").includes("math.floor")], [0, true]);
});

Deno.test("the config's topics and threshold are read without -c, and its mistakes are listed by line", async () => {
  using repo = tempRepo(PROJECT);
  repo.write({ [CONFIG]: '[recovery]\nthreshold = 0.95\nmax_retries = 1\n[recovery.domains]\nbilling = ["auth/*"]\n' });
  await using server = votersWanting(["class Vault"], lacking(0.5, "billing"));
  const { recovered_files, pass, confidence, rounds } = (await cra(repo, planArguments(server, "--format", "json")))
    .json();
  assert.deepEqual([recovered_files, pass, confidence, rounds], [["auth/tokens.py"], false, 0.9, 2]);

  repo.write({ [CONFIG]: '[recovery.domains]\nbilling = 3\n[prices]\nbig = 1\n[prices.a]\ninput = "cheap"\n' });
  const { code, stderr } = await cra(repo, ["stats"]);
  assert.deepEqual([code, stderr.match(/config.toml:\d/g)], [2, ["config.toml:2", "config.toml:4", "config.toml:6"]]);
});

terminalTest("on a terminal the user picks one of the candidates, and the plan goes on", async () => {
  using repo = tempRepo(PROJECT);
  await using server = votersWanting(["Holds a letter"], lacking(0.5, "the nightly delivery"));
  const env = { CONTEXT_RECOVERY_MAX_RETRIES: "0" };
  const session = craInTerminal(repo, planArguments(server, "--no-tui", "--quorum", "1"), { env });
  await session.answer("Continue anyway", "\r");
  await session.answer("Which files?", " \r");
  const { code, stdout } = await session.finished;
  assert.equal(code, 0);
  assert.match(stdout, /candidate.*mail\/outbox.py[^]*Passed/);
});
