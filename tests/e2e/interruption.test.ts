import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { BUDGET, cra, craInTerminal, solveFlags, startCra } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { terminalTest, testWith } from "../support/tools.ts";
import { edit, JAVASCRIPT, QUICK_CHECK, TASK } from "./projects.ts";

const CTRL_C = "\x03";

/** A process that has ended may wait a while to be reaped. */
function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

const STOPS = [
  ["Ctrl-C", craInTerminal, (process) => process.type(CTRL_C)],
  ["closing the terminal", craInTerminal, (process) => process.closeInput()],
  ["SIGTERM", startCra, (process) => process.kill("SIGTERM")],
];

for (const [name, start, stop] of STOPS) {
  testWith("python3", "ps")(`${name} during a test run ends the tests too, and exits 130`, async () => {
    using repo = tempRepo(JAVASCRIPT.files);
    using notes = tempDir();
    await using server = modelServer();
    const tests = `sleep 300 & echo $! > ${notes.path("new")}; mv ${notes.path("new")} ${notes.path("pid")}; wait`;
    const process = start(repo, ["solve", TASK, ...solveFlags(server), "--test-command", tests, "--no-tui"]);
    await process.until(() => existsSync(notes.path("pid")));
    assert.ok(isRunning(notes.read("pid").trim()));
    await stop(process);
    assert.equal((await process.finished).code, 130);
    assert.ok(!isRunning(notes.read("pid").trim()));
    assert.equal(repo.git("status", "--porcelain"), "");
  });
}

Deno.test("Ctrl-C during a reply ends the request, and the log says so", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([{ text: "Let me see", stall: true }]);
  const process = startCra(repo, [
    "solve",
    TASK,
    ...solveFlags(server),
    "--test-command",
    QUICK_CHECK,
    "--format=json",
  ]);
  await process.until(() => server.requests.length === 1);
  process.kill("SIGINT");
  const result = await process.finished;
  assert.deepEqual([result.code, result.json().error.kind], [130, "interrupted"]);
  assert.equal((await cra(repo, ["runs", "--format", "json"])).json().runs[0].status, "interrupted");
  assert.ok(server.requests[0].aborted);
});

terminalTest("Ctrl-C at a question restores the terminal", async () => {
  using repo = tempRepo();
  const terminal = craInTerminal(repo, ["retrieve", ...BUDGET]);
  await terminal.answer("What is the task?", CTRL_C);
  const { code, stdout, stderr } = await terminal.finished;
  assert.deepEqual([code, stderr], [130, "echo: on\n"]);
  assert.ok(stdout.lastIndexOf("\x1b[?25h") > stdout.lastIndexOf("\x1b[?25l"));
});

Deno.test("Ctrl-C while indexing stops it, and the next run completes", async () => {
  const source = Array.from({ length: 60 }, (_, n) => `def f${n}(x):\n    return x + ${n}\n`).join("\n");
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`m${n}.py`, `# ${n}\n${source}`]));
  using repo = tempRepo(files, { commit: false });
  const process = startCra(repo, ["index"]);
  await process.until(() => existsSync(repo.path(".clean_room/curated.sqlite")));
  process.kill("SIGINT");
  assert.equal((await process.finished).code, 130);
  assert.equal((await cra(repo, ["index", "--format", "json"])).json().files, 300);
});

Deno.test("under nohup a run outlives its terminal", { ignore: Deno.build.os !== "linux" }, async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer(() => {
    process.kill("SIGHUP");
    return edit(JAVASCRIPT);
  });
  const process = startCra(repo, ["solve", TASK, ...solveFlags(server), "--no-test"], { launcher: ["nohup"] });
  assert.equal((await process.finished).code, 0);
});
