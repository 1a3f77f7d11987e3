import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { BUDGET, cra, craInTerminal, inTerminal, runProgram, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { terminalTest, testWith } from "../support/tools.ts";
import { CTRL_C, CTRL_D, CTRL_X, DOWN, ENTER, ESC, UP, watching } from "../tui/terminal.ts";
import { edit, fixedText, JAVASCRIPT, QUICK_CHECK, TASK } from "./projects.ts";

const CART = JAVASCRIPT.path;
const EDITOR = /What should change\?\n─+\n[^]*leave$/;
const CONFIG = `[model]\nname = "hf:never/opened"\n[budget]\ncontext_window = 8192\nreserved_tokens = 1024
[solve]\nmax_attempts = 1\nmax_refinement_loops = 0\ntest_command = "true"\n`;

function solving(repo, server, { flags = [], tests = QUICK_CHECK, attempts, env } = {}) {
  const args = ["solve", TASK, ...solveFlags(server, { attempts }), "--test-command", tests, ...flags];
  return watching(craInTerminal(repo, args, { env }));
}

terminalTest("a session goes from the first run through an escalation and a review to the next task", async () => {
  using repo = tempRepo({
    ...JAVASCRIPT.files,
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "docs/rules.md": "Rule 7: take it off before the levy.\n",
  });
  const need = JSON.stringify({
    status: "insufficient_context",
    reason: "Which rule?",
    missing_files: ["nowhere.yml"],
  });
  const clumsy = edit(JAVASCRIPT, "  return addTax(-discount + price);");
  const stalls = ["Let me see", "Once more"].map((text) => ({ text, stall: true }));
  await using server = modelServer([need, clumsy, edit(JAVASCRIPT), ...stalls], {
    models: ["coder-70b"],
  });
  await using ui = watching(craInTerminal(repo, [], { env: { CRA_MODEL_SERVERS: server.url } }));

  await ui.answer(/❯ coder-70b +llama-server/, ENTER);
  await ui.answer(/How large a window/, ENTER);
  await ui.answer(/❯ npm test/, DOWN + ENTER);
  await ui.answer(/private copy/, "\x15node --test");
  await ui.answer(/❯ node --test/, ENTER);
  await ui.sees(/Keep these settings/);
  assert.throws(() => repo.read(".clean_room/config.toml"));
  await ui.type(ENTER);
  await ui.answer(EDITOR, `${TASK} in @tota`);
  await ui.answer(/❯ total +src\/cart.mjs/, "\t");
  await ui.answer(/@total\s*\n─/, ENTER);

  await ui.answer(/What the model will see[^]*❯ src\/cart.mjs ●/, DOWN);
  const [, dropped] = /❯ (\S+) +■/.exec(await ui.sees(/❯ (?!src\/cart)\S+ +■/));
  await ui.type("d");
  await ui.sees(new RegExp(`${dropped} +✗ dropped`));
  assert.equal(server.requests.length, 0);
  await ui.type(ENTER);

  await ui.answer(/Missing +nowhere.yml\n +Tried[^]*How should it go on/, "f");
  await ui.answer(/Which file holds it/, "rul");
  await ui.answer(/\/ rul\n❯ docs\/rules.md/, ENTER);
  await ui.answer(/\+ +return addTax\(-discount \+ price\);[^]*now passes.*discount[^]*Apply this/, "r");
  await ui.answer(/What is wrong with it/, `put the price first${ENTER}`);
  await ui.sees(/\+ +return addTax\(price - discount\);[^]*Apply this/);
  assert.equal(repo.read(CART), JAVASCRIPT.files[CART]);
  await ui.type("a");
  await ui.sees(/Applied to src\/cart.mjs[^]*What should change/);
  assert.equal(repo.read(CART), fixedText(JAVASCRIPT));
  assert.ok(!server.requests[0].prompt.includes(`==> ${dropped}`));
  assert.match(server.requests[0].prompt, /==> src\/cart.mjs/);
  assert.match(server.requests[1].prompt, /Rule 7/);
  assert.match(server.requests[2].prompt, /put the price first/);
  assert.match(repo.read(".clean_room/config.toml"), /test_command = "node --test"/);

  await ui.answer(EDITOR, `/undo${ENTER}`);
  await ui.answer(/Undid run[^]*What should change/, `/inspect${ENTER}`);
  assert.equal(repo.read(CART), JAVASCRIPT.files[CART]);
  const opened = () => server.calls.filter(({ path }) => path === "/props").length;
  const openedBefore = opened();
  await ui.answer(/without a look[^]*What should change/, UP + UP + UP + ENTER);
  await ui.answer(/│ Let me see/, CTRL_X);
  await ui.answer(/Stopped\.[^]*What should change/, UP + ENTER);
  await ui.answer(/│ Once more/, CTRL_C);
  const { code, text, restored } = await ui.finished();
  assert.equal(opened(), openedBefore, "The model stays open from one task to the next.");
  assert.deepEqual([code, restored], [130, true]);
  assert.match(text, /✓ Index[^]*✓ Context +.* files → \d+ → \d+[^]*✓ Applied[^]*Interrupted\.$/);
  assert.doesNotMatch(text, /How should it go on|What should change/);
});

terminalTest("a paste split inside a character waits in the editor, and earlier tasks are remembered", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT)]);
  await cra(repo, ["solve", TASK, ...solveFlags(server), "--no-test", "--dry-run"]);
  repo.write({ ".clean_room/config.toml": CONFIG });
  await using ui = watching(craInTerminal(repo, []));
  const paste = new TextEncoder().encode("\x1b[200~fix this:\r\tq = 1\r한글\x1b[201~");
  await ui.answer(/↑ history/, paste.subarray(0, -8));
  await new Promise((resolve) => setTimeout(resolve, 100));
  await ui.type(paste.subarray(-8));
  await ui.answer(/❯ fix this:\n {6}q = 1\n {2}한글\n─/, ESC);
  await ui.answer(EDITOR, UP + UP + UP + UP);
  await ui.answer(new RegExp(`❯ ${TASK}\n─`), `\x15${CTRL_D}`);
  const { code, restored } = await ui.finished();
  assert.deepEqual([code, restored], [0, true]);
});

testWith("python3", "ps")("keys answer while the index is being built, and Ctrl-C ends that too", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  repo.write({ ".clean_room/config.toml": CONFIG });
  // The index cannot finish while another writer holds its lock.
  using lock = await Deno.open(repo.path(".clean_room/curated.lock"), { create: true, write: true });
  await lock.lock(true);
  await using ui = watching(craInTerminal(repo, []));
  await ui.answer(/Waiting for another cra/, "see @cart");
  const processes = async () => (await runProgram(repo, ["ps", "-A", "-ww", "-o", "args"])).stdout;
  assert.ok((await processes()).includes(repo.root));
  await ui.answer(/❯ see @cart\n─+\n +❯ src\/cart.mjs/, CTRL_C);
  const { code, restored } = await ui.finished();
  assert.deepEqual([code, restored], [0, true]);
  assert.ok(!(await processes()).includes(repo.root));
});

terminalTest("solve goes on by itself, Esc cancels one attempt, and no colour is written under NO_COLOR", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([{ text: "Let me see", stall: true }, edit(JAVASCRIPT)]);
  // React is loaded under a NODE_ENV of its own, which the tests must not inherit.
  const tests = `test "$NODE_ENV" = mine && ${QUICK_CHECK}`;
  await using ui = solving(repo, server, { attempts: 2, tests, env: { NO_COLOR: "1", NODE_ENV: "mine" } });
  await ui.answer(/│ Let me see/, ESC);
  await ui.answer(/Attempt 2 of 2[^]*Apply this/, "s");
  const { code, raw, text, restored } = await ui.finished();
  assert.deepEqual([code, restored, server.requests[0].aborted], [1, true, true]);
  assert.match(text, /Solved[^]*Your files are unchanged[^]*\.patch/);
  assert.equal(repo.read(CART), JAVASCRIPT.files[CART]);
  assert.doesNotMatch(raw.replaceAll("\x1b", "ESC"), /ESC\[[\d;]*m/);
});

terminalTest("a long, wide reply in a short window that is resized leaves no line twice", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  const notes = Array.from({ length: 200 }, (_, i) => `  // ${"漢字 ".repeat(14)}note ${i}.`).join("\n");
  const reply = edit(JAVASCRIPT, `${notes}\n${JAVASCRIPT.fix}`);
  await using server = modelServer([{ text: reply.slice(0, reply.indexOf(JAVASCRIPT.fix)), stall: true }, reply]);
  const flags = ["--yes", "--context-window", "32k", "--reserved-tokens", "16k"];
  await using ui = solving(repo, server, {
    flags,
    attempts: 2,
    env: { TERM_PROGRAM: "vscode", TMUX: "", XTERM_VERSION: "" },
  });
  await ui.sees(/cra \d/);
  await ui.resize(100, 15);
  await ui.sees(/│ .*note 199\./);
  await ui.resize(35, 15);
  await ui.sees(/Write \d[^\n]*\n/);
  await ui.resize(100, 15);
  await ui.answer({ test: (text) => !/Write \d/.test(text) && /Write {3,}\d/.test(text) }, ESC);
  const { code, raw, text } = await ui.finished();
  assert.equal(code, 0);
  assert.ok(!raw.includes("\x1b[3J") && !raw.includes("\x1b[2J"));
  assert.deepEqual(text.match(/note \d+\./g), notes.match(/note \d+\./g));
  const marks = text.match(/✓ Baseline|✓ Context|Attempt \d/g);
  assert.deepEqual(marks, ["✓ Baseline", "✓ Context", "Attempt 1", "Attempt 2"], text.slice(0, 1_500));
  assert.ok(!raw.includes("\x1b[2K\x1b[1A".repeat(2)), "No frame is erased from below.");
  assert.doesNotMatch(text, /esc cancel|writing,/);
});

terminalTest("plan asks for a missing value, and shows each vote", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  const plan = { subtasks: [{ description: "Subtract the discount", files: [CART] }] };
  const vote = { reasoning: "It will do.", confidence: 0.9 };
  await using server = modelServer([plan, vote, vote].map((reply) => JSON.stringify(reply)));
  const args = ["plan", TASK, "--prepare", "--quorum", "2", "--base-url", server.url, ...BUDGET];
  await using ui = watching(craInTerminal(repo, args));
  await ui.answer(/--model: /, server.model + ENTER);
  await ui.answer(/What the model will see/, ENTER);
  const { code, text } = await ui.finished();
  assert.equal(code, 0);
  assert.match(text, /1\. Subtract the discount[^]*Vote 1 .*0\.90[^]*Vote 2 .*0\.90[^]*passes the plan/);
});

for (const [how, stop] of [["Ctrl-C", (it) => it.type(CTRL_C)], ["a terminal that closes", (it) => it.closeInput()]]) {
  terminalTest(`${how} ends the tests whose output is streaming`, async () => {
    using repo = tempRepo(JAVASCRIPT.files);
    await using server = modelServer();
    const tests = 'echo "running as $$"; exec sleep 300';
    const process = craInTerminal(repo, ["solve", TASK, ...solveFlags(server), "--test-command", tests]);
    await using ui = watching(process);
    const [, pid] = /│ running as (\d+)/.exec(await ui.sees(/│ running as \d+/));
    await stop(process);
    assert.equal((await ui.finished()).code, 130);
    assert.throws(() => Deno.kill(Number(pid), "SIGCONT"));
  });
}

terminalTest("an uncaught error gives the terminal back, and is one line", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  const script = fileURLToPath(new URL("../tui/failing-command.ts", import.meta.url));
  await using ui = watching(inTerminal(repo, [Deno.execPath(), "run", "-A", "--quiet", script, "solve"]));
  await ui.answer(/Press Enter/, ENTER);
  const { code, text, restored } = await ui.finished();
  assert.deepEqual([code, restored], [4, true]);
  assert.match(text, /error: internal error: planted\n[^\n]*$/);
});

terminalTest("without a terminal that can redraw, or when asked, there is no terminal UI", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT)]);
  const dumb = await craInTerminal(repo, [], { env: { TERM: "dumb" } }).finished;
  const piped = await cra(repo, [], { input: TASK });
  assert.deepEqual([dumb.code, piped.code], [2, 2]);
  assert.match(piped.stderr, /needs a terminal[^]*cra solve/);
  await using plain = solving(repo, server, { flags: ["--no-tui"] });
  const { code, raw } = await plain.finished();
  assert.equal(code, 0);
  assert.ok(!raw.includes("\x1b[?2004h"));
});
