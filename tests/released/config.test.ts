// Every key of the released config takes effect. Its prices do so in the stats of state.test.ts.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { cra } from "../support/cli.ts";
import { askingFor, cloneShop, configure, MODEL, releasedShop, RIGHT_EDIT, TASK, vote, withModel } from "./shop.ts";

const JSON_FORMAT = ["--format", "json"];
const JSONL_FORMAT = ["--format", "jsonl"];
const DAY_MS = 86_400_000;

const ofType = ({ jsonLines }, wanted) => jsonLines().filter(({ type }) => type === wanted);

Deno.test("a solve takes its model, budget, stages, commands and topics from the released config", async () => {
  using repo = cloneShop("unsolved");
  const args = ["solve", TASK, "--prepare", "--quorum", "1", ...JSONL_FORMAT];
  const solved = await withModel(repo, args, { edits: [RIGHT_EDIT] });
  const { status, plan } = solved.jsonLines().at(-1);
  // check.sh passes only under test_wrapper, with copy_ignored, and after setup_command.
  assert.equal(status, "solved", solved.stderr);
  assert.deepEqual([plan.threshold, plan.recovered_files], [0.6, ["docs/money.md"]]);

  const { body, temperature, seed } = solved.server.requests.at(-1);
  assert.deepEqual([body.model, temperature, seed, body.chat_template_kwargs.enable_thinking], [MODEL, 0.35, 41, true]);
  assert.ok(!solved.server.calls.some(({ path }) => path === "/api/tags"), "a named provider is not detected");

  const { window, reserved_output } = ofType(solved, "prompt.fitted").at(-1);
  assert.deepEqual([window, reserved_output], [12_000, 1_024]);
  assert.deepEqual(ofType(solved, "stage.started").slice(0, 3).map(({ stage }) => stage), [
    "scope",
    "judge",
    "precision",
  ]);
  const [{ max_attempts, format }] = ofType(solved, "attempt.started");
  assert.deepEqual([max_attempts, format], [4, "search-replace"]);
  const commands = ofType(solved, "check.started").map(({ purpose, command }) => `${purpose}: ${command}`);
  const configured = ["setup: touch .ready", "baseline: sh check.sh", "lint: test -s shop/cart.py"];
  assert.deepEqual(configured.filter((command) => !commands.includes(command)), []);
});

Deno.test("reserved_output_tokens stands in for reserved_tokens, beside the released window", async () => {
  using repo = releasedShop();
  configure(repo, { reserved_tokens: undefined });
  const { budget } = (await withModel(repo, ["retrieve", TASK, ...JSON_FORMAT])).json();
  assert.deepEqual([budget.context_window, budget.reserved_tokens], [16_384, 768]);
});

Deno.test("max_retries and max_gaps_per_run bound a plan", async () => {
  using repo = releasedShop();
  const votes = ({ prompt }) =>
    prompt.includes("whole pence")
      ? vote(0.3, "check.sh")
      : vote(0.3, "docs/money.md", "docs/post.md", "docs/hours.md");
  const { escalation, rounds, recovered_files } =
    (await withModel(repo, ["plan", TASK, "--quorum", "1", ...JSON_FORMAT], { votes })).json();
  assert.deepEqual([escalation.cause, rounds, recovered_files.length], ["retries_used_up", 2, 2]);
});

Deno.test("max_refinement_loops bounds how often the context is widened", async () => {
  using repo = releasedShop();
  const edits = ["docs/post.md", ...Array(4).fill("docs/hours.md")].map(askingFor);
  const asked = await withModel(repo, ["solve", TASK, "--no-test", ...JSONL_FORMAT], { edits });
  assert.deepEqual([asked.code, ofType(asked, "refinement.requested").length], [3, 1]);
});

Deno.test("idle_timeout and test_timeout end what takes longer", async () => {
  using repo = releasedShop();
  configure(repo, { idle_timeout: 0.5, test_timeout: 0.5, test_command: "sleep 20" });
  const stalled = await withModel(repo, ["plan", TASK, ...JSON_FORMAT], { votes: () => ({ delayMs: 20_000 }) });
  assert.match(stalled.stdout, /--idle-timeout/);
  assert.match((await withModel(repo, ["doctor", ...JSON_FORMAT], { edits: ["Ready."] })).stdout, /--test-timeout/);
});

Deno.test("default_ttl_days keeps a summary fresh beyond the default", async () => {
  using repo = releasedShop();
  {
    using curated = new DatabaseSync(repo.path(".clean_room/curated.sqlite"));
    curated.prepare("UPDATE file_metadata SET generated_at = ? WHERE origin = 'model'").run(Date.now() - 90 * DAY_MS);
  }
  const { metadata } = (await cra(repo, ["query", "outline", "shop/tax.py", "--no-refresh", ...JSON_FORMAT])).json();
  assert.deepEqual([metadata.origin, metadata.stale], ["model", null]);
});
