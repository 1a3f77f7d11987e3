import assert from "node:assert/strict";
import { BUDGET, cra, craInTerminal, shell, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { terminalTest, testWith } from "../support/tools.ts";
import { edit, fixedText, JAVASCRIPT, PYTHON, QUICK_CHECK, rewriting, TASK } from "./projects.ts";

const JSON_FORMAT = ["--format", "json"];
const ORIGINAL = JAVASCRIPT.files[JAVASCRIPT.path];

function solveArgs(server, options) {
  return ["solve", TASK, ...solveFlags(server, options), "--test-command", options?.tests ?? QUICK_CHECK];
}

for (const project of [PYTHON, JAVASCRIPT]) {
  for (const format of ["search-replace", "function"]) {
    testWith(...project.tools)(`a ${project.name} bug is solved in the ${format} format`, async () => {
      using repo = tempRepo(project.files);
      await using server = modelServer(format === "function" ? rewriting("total", project.body) : [edit(project)]);
      const { code, stdout, stderr } = await cra(repo, solveArgs(server, { format, tests: project.testCommand }));
      assert.equal(code, 0, stdout + stderr);
      assert.equal(repo.read(project.path), fixedText(project));
      assert.equal(repo.git("status", "--porcelain"), ` M ${project.path}\n`);
      assert.ok(stdout.includes(`\n-${project.bug}\n+${project.fix}\n`));
      assert.match(stdout, /\nSolved\.[^]*now passes .*discount/);
      assert.match(stderr, /Tests before any edit: 1 failed, 1 passed/);
    });
  }
}

Deno.test("a run that fails once and then succeeds can be listed, shown, exported and undone", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT, "  return 0;"), edit(JAVASCRIPT)]);
  const solved = await cra(repo, [...solveArgs(server, { attempts: 2 }), "--format", "jsonl"]);
  const result = solved.jsonLines().at(-1);
  assert.equal(solved.code, 0);
  assert.deepEqual([result.type, result.status, result.applied, result.attempts], ["result", "solved", true, 2]);
  assert.deepEqual([result.files, result.questions], [[JAVASCRIPT.path], []]);
  assert.ok(result.patch.startsWith("diff --git") && result.tokens.prompt > 0 && result.tokens.completion > 0);

  const id = result.task_id.slice(0, 8);
  const [listed, shown, exported] = await Promise.all(
    [["runs"], ["show", id], ["runs", "--export"]].map((args) => cra(repo, args)),
  );
  assert.match(listed.stdout, new RegExp(`${id} .* solve +solved +${TASK}`));
  assert.match(shown.stdout, /Prompt \(user\)[^]*return addTax\(price\)[^]*Reply of[^]*return 0;[^]*Attempt 2/);
  const calls = exported.jsonLines()[0].events.filter(({ type }) => type === "model.completed");
  assert.deepEqual(calls.map(({ reply }) => reply), [edit(JAVASCRIPT, "  return 0;"), edit(JAVASCRIPT)]);

  assert.deepEqual((await cra(repo, ["undo", ...JSON_FORMAT])).json().files, [JAVASCRIPT.path]);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("a solved run names the tests that failed before the edit too", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT)]);
  const tests =
    `echo '# Subtest: goal'; ${QUICK_CHECK} || printf 'not '; printf 'ok 1 - goal\\nnot ok 2 - old\\n'; false`;
  const { code, stdout } = await cra(repo, [...solveArgs(server, { tests }), "--target-test", "goal"]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /Solved\. The edit fixes goal.* Failing before the edit too: old\./);
});

Deno.test("exit codes separate could not run from not solved", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using wrong = modelServer([edit(JAVASCRIPT, "  return 0;")]);
  const failed = await cra(repo, solveArgs(wrong));
  assert.equal(failed.code, 1);
  assert.match(failed.stdout, /Not solved\.[^]*attempt 1[^]*Your files are unchanged[^]*Next: /);

  await using locked = modelServer([], { apiKey: "right" });
  const refused = await cra(repo, [...solveArgs(locked), ...JSON_FORMAT]);
  assert.deepEqual([refused.code, refused.json().error.kind], [4, "generation"]);
  assert.equal(repo.read(JAVASCRIPT.path), ORIGINAL);
});

testWith("bash")(
  "a dry run changes nothing and pipes a patch that git applies, whatever git's colour setting",
  async () => {
    const windows = ORIGINAL.replaceAll("\n", "\r\n");
    using repo = tempRepo({ ...JAVASCRIPT.files, [JAVASCRIPT.path]: windows });
    repo.git("config", "color.ui", "always");
    await using server = modelServer([edit(JAVASCRIPT)]);
    const args = solveArgs(server).map((arg) => `"${arg}"`).join(" ");
    const { code, stdout, stderr } = await shell(repo, `cra ${args} --dry-run | tee .git/fix.patch`);
    assert.equal(code, 0, stderr);
    assert.ok(stdout.startsWith("diff --git") && !(stdout + stderr).includes("\x1b"));
    assert.equal(repo.read(JAVASCRIPT.path), windows);
    repo.git("apply", ".git/fix.patch");
    assert.equal(repo.read(JAVASCRIPT.path), fixedText(JAVASCRIPT).replaceAll("\n", "\r\n"));
  },
);

terminalTest("an unverified patch is applied only on the user's word", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer(() => edit(JAVASCRIPT));
  const args = solveArgs(server, { tests: "true" });
  const unasked = await cra(repo, [...args, ...JSON_FORMAT]);
  assert.deepEqual([unasked.code, unasked.json().status, unasked.json().applied], [1, "unverified", false]);

  const terminal = craInTerminal(repo, [...args, "--no-tui"]);
  await terminal.answer("Apply the patch anyway?", "y");
  assert.equal((await terminal.finished).code, 1);
  assert.equal(repo.read(JAVASCRIPT.path), fixedText(JAVASCRIPT));
});

Deno.test("--no-test sets the config's test command aside and exits 0", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  repo.write({ ".clean_room/config.toml": '[solve]\ntest_command = "false"\n' });
  await using server = modelServer([edit(JAVASCRIPT)]);
  const result = await cra(repo, ["solve", TASK, ...solveFlags(server), "-c", "--no-test", ...JSON_FORMAT]);
  assert.deepEqual([result.code, result.json().status, result.json().applied], [0, "unverified", true]);
});

terminalTest("no control code from a test or a model reaches the terminal, and NO_COLOR leaves words", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  const title = "\x1b]0;owned\x07";
  await using server = modelServer([`${title}\n${edit(JAVASCRIPT, `${JAVASCRIPT.fix} // ${title}`)}`]);
  const tests = `printf '5%%\\r100%%\\n\\033[31mFAIL\\033[2J\\377\\n'; ${QUICK_CHECK}`;
  const env = { NO_COLOR: "1" };
  const { code, stdout } = await craInTerminal(repo, [...solveArgs(server, { tests }), "--verbose"], { env }).finished;
  assert.equal(code, 0, stdout);
  assert.doesNotMatch(stdout.replaceAll("\r\x1b[K", ""), /[^\P{Cc}\r\n\t]/u);
  assert.match(stdout, /\/\/ \\x1b\]0;owned\\x07[^]*Solved\./);
});

terminalTest("a tracked config's commands and servers are confirmed once, and not by --yes", async () => {
  await using server = modelServer(() => edit(JAVASCRIPT));
  const config = (tests) => ({
    ".clean_room/config.toml": `[model]\nname = "${server.model}"\nbase_url = "${server.url}"\n` +
      `[solve]\nmax_attempts = 1\nmax_refinement_loops = 0\nedit_format = "search-replace"\ntest_command = "${tests}"\n`,
  });
  using repo = tempRepo({ ...JAVASCRIPT.files, ...config(QUICK_CHECK) });
  const args = ["solve", TASK, "-c", "--yes", "--prepare", "--dry-run", ...BUDGET];

  const unconfirmed = await cra(repo, args);
  assert.deepEqual([unconfirmed.code, server.calls], [3, []]);
  assert.ok(unconfirmed.stderr.includes(server.url) && unconfirmed.stderr.includes(QUICK_CHECK));

  const terminal = craInTerminal(repo, [...args, "--no-tui"]);
  await terminal.answer("Use them", "y");
  assert.equal((await terminal.finished).code, 0);

  repo.write(config("make test"));
  const changed = await cra(repo, args);
  assert.equal(changed.code, 3);
  assert.ok(changed.stderr.includes("make test") && !changed.stderr.includes(server.url));
});

Deno.test("the demo makes its own project and asks nothing", async () => {
  using folder = tempDir();
  const body = "\n  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);\n}\n";
  await using server = modelServer(rewriting("subtotal", body), { models: ["tiny-1b"] });
  const args = ["demo", "--seed", "7", "--model", server.model, "--base-url", server.url, ...JSON_FORMAT];
  const result = await cra(folder, args, { env: { TMPDIR: folder.root } });
  assert.deepEqual([result.code, result.json().status, result.json().files], [0, "solved", ["src/cart.js"]]);
  assert.match(Deno.readTextFileSync(`${result.json().repo}/src/cart.js`), /item\.quantity/);
  assert.equal(server.requests[0].seed, 7);
});
