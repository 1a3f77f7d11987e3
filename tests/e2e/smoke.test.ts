// Touches each part that a binary or an npm package has to bring along. It uses no shell, so every system can run it.
import assert from "node:assert/strict";
import manifest from "../../deno.json" with { type: "json" };
import { HAS_SANDBOX } from "../exec/support.ts";
import { tinyModel } from "../models/embedded/tiny-model.ts";
import { cra, MCP_OPENING, mcpCall, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { edit, fixedText, JAVASCRIPT, TASK } from "./projects.ts";

/** Enough text for the indexer to start a worker. */
const BULK = Object.fromEntries(
  ["a", "b", "c", "d", "e", "f", "g", "h"].map((name) => [
    `bulk/${name}.py`,
    `def ${name}():\n    """\n${`    ${"plain words ".repeat(7)}\n`.repeat(1_300)}    """\n`,
  ]),
);

Deno.test("an installed cra", async (t) => {
  using repo = tempRepo({ ...JAVASCRIPT.files, ...BULK, "native.c": "int main(void) { return 0; }\n" });
  const succeeds = async (args, options) => {
    const result = await cra(repo, args, options);
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  };

  await t.step("knows its version, and loads every command", async () => {
    assert.equal((await succeeds(["--version"])).stdout, `${manifest.version}\n`);
    assert.match((await succeeds(["completions", "bash"])).stdout, /--max-attempts/);
  });

  await t.step("parses in a worker, and resolves imports", async () => {
    const { files, definitions, imports } = (await succeeds(["index", "--format", "json"])).json();
    assert.deepEqual([files, definitions > 10, imports.resolved], [12, true, 2]);
  });

  await t.step("serves a context over MCP", async () => {
    const { jsonLines } = await succeeds(["mcp"], { input: MCP_OPENING + mcpCall("retrieve", { task: TASK }) });
    assert.ok(jsonLines()[1].result.content[0].text.includes(JAVASCRIPT.bug));
  });

  await t.step("counts tokens, and runs an embedded model", async () => {
    using model = tempDir(tinyModel().files);
    const budget = ["--context-window", "1k", "--reserved-tokens", "256"];
    const { checks } = (await succeeds(["doctor", "--model", model.root, ...budget, "--format", "json"])).json();
    const notOk = checks.filter(({ status }) => status !== "ok").map(({ name }) => name);
    assert.deepEqual(notOk, HAS_SANDBOX ? ["tests"] : ["sandbox", "tests"]);
  });

  await t.step("solves a task with the project's tests, and undoes it", async () => {
    await using server = modelServer([edit(JAVASCRIPT)]);
    await succeeds(["solve", TASK, ...solveFlags(server), "--test-command", JAVASCRIPT.testCommand]);
    assert.equal(repo.read(JAVASCRIPT.path), fixedText(JAVASCRIPT));
    await succeeds(["undo"]);
    assert.equal(repo.git("status", "--porcelain"), "");
  });
});
