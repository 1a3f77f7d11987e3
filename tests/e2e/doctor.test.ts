import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { HAS_SANDBOX } from "../exec/support.ts";
import { BUDGET, cra, craInTerminal } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { terminalTest } from "../support/tools.ts";
import { fixedText, JAVASCRIPT } from "./projects.ts";

const CONFIG = ".clean_room/config.toml";
const hello = () => "Hello";
const obedient = ({ choices, schema }) => choices?.[0] ?? (schema ? '{"colour": "red"}' : "Hello");
const flagsOf = (server) => ["--model", server.model, "--base-url", server.url];

async function doctor(folder, args, options) {
  const { code, json } = await cra(folder, ["doctor", ...args, "--format", "json"], options);
  const { ok, checks } = json();
  assert.equal(ok, code === 0);
  assert.ok(checks.every(({ status, fix }) => ["ok", "skipped"].includes(status) || fix));
  return { code, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

Deno.test("a sound set-up passes every check, with the tests run in a copy", async () => {
  using repo = tempRepo({ ...JAVASCRIPT.files, [JAVASCRIPT.path]: fixedText(JAVASCRIPT) });
  await using server = modelServer(obedient, { contextWindow: 16_384 });
  await cra(repo, ["init", ...flagsOf(server), ...BUDGET, "--test-command", "touch litter; node --test"]);
  await cra(repo, ["retrieve", "total", "-c", "--prepare"]);
  const { code, stdout } = await cra(repo, ["doctor", "-c"]);
  assert.equal(code, 0, stdout);
  const names = [
    "install",
    "git",
    "config",
    "index",
    "model",
    "window",
    "traits",
    "thinking",
    "prefill",
    "choices",
    "json",
    "odds",
    "format",
    "sandbox",
    "tests",
  ];
  assert.deepEqual(
    stdout.match(/^\w+ +\w+/gm).map((line) => line.split(/ +/)),
    names.map((name) => [{ odds: "skipped", sandbox: HAS_SANDBOX ? "ok" : "warning" }[name] ?? "ok", name]),
  );
  assert.match(stdout, /8,192 tokens asked for, of 16,384[^]*2 passed/);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("an aid that fails is a warning, and the config corrects what the server says of a model", async () => {
  using repo = tempRepo();
  const script = (request) => request.prefill ? { status: 400, error: "no prefill here" } : obedient(request);
  await using server = modelServer(script, { models: ["mystery"] });
  repo.write({ [CONFIG]: '[models."mystery"]\nbillions = 7\nconstrain = false\n' });
  const { code, traits, prefill, choices, format } = await doctor(repo, [...flagsOf(server), ...BUDGET]);
  assert.deepEqual([code, prefill.status, choices.status], [0, "warning", "skipped"]);
  assert.match(prefill.message, /no prefill here/);
  assert.match(traits.message, /7B parameters, by the config/);
  assert.match(format.message, /function format, since it has 10B parameters or fewer/);
});

Deno.test("a healthy OpenRouter passes, though its provider refuses a small cap", async () => {
  using repo = tempRepo();
  const script = ({ maxTokens }) => maxTokens < 16 ? { status: 400, error: "Provider returned error" } : "Red";
  await using server = modelServer(script, { protocol: "openrouter" });
  const { code, model, format } = await doctor(repo, [...flagsOf(server), ...BUDGET]);
  assert.deepEqual([code, model.status], [0, "ok"]);
  assert.match(format.message, /search-replace format, since its size is unknown/);
});

Deno.test("each fault is reported with its fix, and hides no other", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer(hello, { contextWindow: 4096 });
  const found = await doctor(repo, [...flagsOf(server), ...BUDGET, "--test-command", "no-such-runner"]);
  assert.deepEqual(["index", "model", "window", "tests"].map((name) => found[name].status), [
    "warning",
    "ok",
    "failed",
    "failed",
  ]);
  assert.match(found.index.fix, /cra index/);
  assert.match(found.window.fix, /--context-window 4096/);
  assert.match(found.tests.message, /no-such-runner.*not found/);
  assert.equal(found.code, 2);
  assert.ok(!existsSync(repo.path(".clean_room")));
});

Deno.test("the model is checked outside a repository too", async () => {
  using folder = tempDir();
  await using locked = modelServer(hello, { apiKey: "right" });
  const { git, model, window, tests } = await doctor(folder, flagsOf(locked));
  assert.deepEqual([git.status, model.status, window.status, tests.status], ["failed", "failed", "skipped", "skipped"]);
  assert.match(git.fix, /git init/);
  assert.match(model.fix, /key/);
});

Deno.test("without a budget, the window that the server states is proposed", async () => {
  using repo = tempRepo();
  await using ollama = modelServer(hello, { protocol: "ollama", contextWindow: 16_384 });
  assert.match((await doctor(repo, flagsOf(ollama))).window.fix, /--context-window 16384 --reserved-tokens 4096/);
  await using silent = modelServer(hello, { protocol: "openai" });
  assert.match((await doctor(repo, [...flagsOf(silent), ...BUDGET])).window.message, /does not say/);
});

Deno.test("a bad config, a damaged index and a cache that cannot be written each fail", async () => {
  using repo = tempRepo();
  repo.write({ [CONFIG]: "[budget]\ncontext_windw = 1\n", ".clean_room/curated.sqlite": "not a database".repeat(99) });
  const { code, install, config, index } = await doctor(repo, [], { env: { CRA_CACHE_DIR: repo.path(CONFIG) } });
  assert.deepEqual([code, install.status, config.status, index.status], [4, "failed", "failed", "failed"]);
  assert.match(config.message, /config\.toml:2/);
  assert.match(index.fix, /Delete it/);
});

terminalTest("the config's server and command are tried only on the user's word", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer(hello);
  await cra(repo, ["init", ...flagsOf(server), "--test-command", "node --test"]);
  const { code, model, tests } = await doctor(repo, ["--yes"]);
  assert.deepEqual([code, model.status, tests.status, server.calls], [0, "skipped", "skipped", []]);
  assert.match(model.fix, /doctor -c/);

  const terminal = craInTerminal(repo, ["doctor"], { env: { NO_COLOR: "1" } });
  await terminal.answer("Try them", "y");
  assert.match((await terminal.finished).stdout, /ok +model[^]*warning +tests .*1 passed, 1 test fails: .*discount/);
});
