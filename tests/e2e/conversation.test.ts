import assert from "node:assert/strict";
import { call, read } from "../solve/agent-support.ts";
import { cra, craInTerminal, searchReplace } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { terminalTest } from "../support/tools.ts";
import { CTRL_D, ENTER, ESC, UP, watching } from "../tui/terminal.ts";
import { edit, fixedText, JAVASCRIPT, QUICK_CHECK, TASK } from "./projects.ts";

const { path: CART, bug: BUG, fix: FIX } = JAVASCRIPT;
const [CTRL_G, CTRL_O] = ["\x07", "\x0f"];
const ROUNDED = "  return Math.round(addTax(price - discount));";
const MEND = call("Edit", { file_path: CART, old_string: BUG, new_string: FIX });
const XTERM_JS = { TERM_PROGRAM: "vscode", TMUX: "", XTERM_VERSION: "" };

function shopWith(server) {
  const repo = tempRepo(JAVASCRIPT.files);
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.com");
  repo.write({
    ".clean_room/config.toml": `[model]\nname = "${server.model}"\nbase_url = "${server.url}"
[budget]\ncontext_window = 16384\nreserved_tokens = 4096
[solve]\nmax_attempts = 1\nmax_refinement_loops = 0\ntest_command = "${QUICK_CHECK}"\n`,
  });
  return repo;
}

/** The empty editor, below this. */
const after = (pattern) => new RegExp(`${pattern.source}[^]*What should change\\?\\n─+\\n[^]*leave$`);

terminalTest("a question, a fix, a follow-up and an undo are one thread, which a restart takes up", async () => {
  const answer = `It **taxes** the price (${CART}:4, ${CART}:70).\n\n\`\`\`js\nreturn addTax(price);\n\`\`\``;
  await using server = modelServer([
    answer,
    edit(JAVASCRIPT),
    searchReplace(CART, FIX, ROUNDED),
    "It is not rounded.",
    "Take the discount off",
    "Nothing yet.",
  ]);
  using repo = shopWith(server);
  const nothing = await craInTerminal(repo, ["--continue"]).finished;
  assert.deepEqual([nothing.code, /nothing to continue/.test(nothing.stdout)], [2, true]);
  {
    await using ui = watching(craInTerminal(repo, []));
    await ui.answer(after(/Index/), `What does total do?${ENTER}`);
    await ui.answer(
      after(/It taxes the price \(\S+:4, \S+:70.*\)\.\n\n {4}return addTax[^]*Unverified: \S+:70/),
      TASK + ENTER,
    );
    await ui.answer(/What the model will see/, ENTER);
    await ui.answer(/Apply this/, "a");
    await ui.answer(after(/Applied to[^]*Sandbox/), `/inspect${ENTER}`);
    await ui.answer(after(/without a look/), `--no-test Can you round that?${ENTER}`);
    await ui.answer(/Math\.round[^]*Apply this/, "s");
    await ui.answer(after(/\/apply takes the kept patch/), `/apply${ENTER}`);
    await ui.answer(/❯ k Keep it/, "a");
    await ui.answer(after(/\/apply\n[^]*Applied to/), "/undo");
    assert.ok(repo.read(CART).includes(ROUNDED));
    assert.match((await cra(repo, ["ask", "-c", "--continue", "Why?"])).stderr, /in use by another cra/);
    await ui.type(ENTER);
    await ui.answer(after(/Undid run/), CTRL_D);
    const { code, raw, restored } = await ui.finished();
    assert.deepEqual([code, restored, repo.read(CART)], [0, true, fixedText(JAVASCRIPT)]);
    assert.ok(raw.includes("\x1b[35mreturn"), "Code is highlighted.");
    assert.match(server.requests[2].prompt, new RegExp(`What does total do[^]*${TASK}[^]*Can you round that`));
  }
  await using ui = watching(craInTerminal(repo, ["--continue"]));
  await ui.answer(after(/3 turns[^]*It taxes[^]*Applied: [^]*and undone/), `/run echo seen $((6 * 7))${ENTER}`);
  await ui.answer(/│ seen 42[^]*joins the next turn/, `Is it rounded?${ENTER}`);
  await ui.answer(after(/It is not rounded/), `/diff${ENTER}`);
  assert.match(server.requests[3].prompt, /the user has undone that[^]*seen 42/);
  await ui.answer(after(/\/diff\n[^]*\+ +return addTax\(price - discount\)/), `/commit${ENTER}`);
  await ui.answer(/❯ Take the discount off\n/, ` first${ENTER}`);
  await ui.answer(after(/Committed/), `/new${ENTER}`);
  assert.equal(repo.git("show", "--format=%s", "--name-only").trim(), `Take the discount off first\n\n${CART}`);
  await ui.answer(after(/A new conversation/), `What did we change?${ENTER}`);
  await ui.answer(after(/Nothing yet/), `/resume${ENTER}`);
  assert.doesNotMatch(server.requests[5].prompt, /ignores the discount|seen 42/);
  await ui.answer(/❯ What does total do\? .* 4 turns/, ENTER);
  await ui.sees(after(/Resumed \w+ · 4 turns/));
});

terminalTest("an agent's calls are lines that open, typing corrects it, and Esc stops its step", async () => {
  const stalled = (text) => ({ text: `${text}, let me think about it`, stall: true });
  const script = [read("src/tax.mjs"), stalled("Hm"), stalled("Well"), MEND, stalled("Checking"), "All done."];
  await using server = modelServer(script, { tools: true });
  using repo = shopWith(server);
  await using ui = watching(craInTerminal(repo, ["solve", "-c", "--prepare", "--mode", "agent", TASK]));
  await ui.answer(/What the model will see/, ENTER);
  await ui.answer(/✓ Read .*src\/tax\.mjs · .*\n[^]*│ Hm[^]*step 2 of 40[^]*steps \d+ \+\d+/, CTRL_O);
  await ui.answer(/Open a call/, UP + ENTER);
  await ui.answer(/✓ Read .*\n +│ [^]*Type to correct it/, `leave the tax alone${ENTER}`);
  await ui.answer(/queued leave the tax alone/, ESC);
  await ui.answer(/You +leave the tax alone[^]*│ Well/, ESC);
  await ui.answer(/What should it do instead/, `edit total${ENTER}`);
  await ui.answer(/✓ Edit .*\n[^]*4 \+ +return addTax\(price - discount\);[^]*│ Checking[^]*1 file \+1 −1/, CTRL_G);
  await ui.answer(/src\/cart\.mjs {2}\+1 −1\n[^]*│ Checking/, ESC);
  await ui.answer(/What should it do instead/, ENTER);
  await ui.answer(/All done\.[^]*Apply this/, "a");
  const { code, text, restored } = await ui.finished();
  assert.deepEqual([code, restored, repo.read(CART)], [0, true, fixedText(JAVASCRIPT)]);
  assert.match(text, /Applied to[^]*Sandbox .*(enforced)/);
  assert.ok(server.requests[1].aborted);
  assert.match(server.requests[2].prompt, /The user adds: leave the tax alone/);
  assert.match(server.requests[3].prompt, /The user adds: edit total/);
});

terminalTest(
  "a long answer in a short window that is resized leaves no line twice, and a late correction waits",
  async () => {
    const notes = Array.from({ length: 60 }, (_, i) => `- ${"漢字 ".repeat(14)}note ${i}.`).join("\n");
    await using server = modelServer([{ text: notes, stall: true }]);
    using repo = shopWith(server);
    await using ui = watching(craInTerminal(repo, [], { env: XTERM_JS }));
    await ui.sees(after(/Index/));
    await ui.resize(100, 15);
    await ui.type(`What does total do?${ENTER}`);
    await ui.sees(/note 59\./);
    await ui.resize(35, 15);
    await ui.sees(/Answer \d[^\n]*\n/);
    await ui.resize(100, 15);
    await ui.answer({ test: (text) => !/Answer \d/.test(text) && /Answer {3,}\d/.test(text) }, `be brief${ENTER}`);
    await ui.answer(/queued be brief/, ESC);
    await ui.answer(/did not get your correction[^]*❯ be brief\n──/, `\x15${CTRL_D}`);
    const { raw, text } = await ui.finished();
    assert.ok(!raw.includes("\x1b[3J") && !raw.includes("\x1b[2J"));
    assert.deepEqual(text.match(/note\s+\d+\./g).map((note) => note.replace(/\s+/, " ")), notes.match(/note \d+\./g));
    assert.doesNotMatch(text, /esc stop|writing,/);
  },
);
