// Runs the examples of docs/library.md as their reader would: as programs outside the checkout.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { edit, fixedText, JAVASCRIPT, QUICK_CHECK, rewriting } from "../e2e/projects.ts";
import { runProgram } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const ROOT = new URL("../../", import.meta.url);
const CONFIG = ["--quiet", "--config", fileURLToPath(new URL("deno.json", ROOT))];
const PAGE = Deno.readTextFileSync(new URL("docs/library.md", ROOT));
const EXAMPLES = Array.from(
  PAGE.matchAll(/^```ts\n([^]*?)^```/gm),
  ([, code]) => code.replace("./clean-room-agent/", ROOT),
);

async function run(example, repo) {
  using folder = tempDir({ "example.ts": example });
  const command = [Deno.execPath(), "run", "-A", ...CONFIG, folder.path("example.ts")];
  const { code, stdout, stderr } = await runProgram(repo, command, { env: { NO_COLOR: "1" } });
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

Deno.test("there are three examples, and their types hold", async () => {
  assert.equal(EXAMPLES.length, 3);
  using folder = tempDir(Object.fromEntries(EXAMPLES.map((code, at) => [`${at}.ts`, code])));
  const { code, stderr } = await runProgram(folder, [Deno.execPath(), "check", ...CONFIG, "0.ts", "1.ts", "2.ts"]);
  assert.equal(code, 0, stderr);
});

testWith("node")("the first example solves a task", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer(rewriting("total", JAVASCRIPT.body), { models: ["qwen3.5:9b"] });
  const printed = await run(EXAMPLES[0].replace("http://localhost:11434", server.url), repo);
  assert.equal(printed, 'solved [ "src/cart.mjs" ]\n');
  assert.equal(repo.read(JAVASCRIPT.path), fixedText(JAVASCRIPT));
});

Deno.test("the second retrieves and queries with no model", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  assert.equal(await run(EXAMPLES[1], repo), "src/cart.mjs is imported by test/cart.test.mjs\n");
});

Deno.test("the third follows events, reviews the patch and undoes it", async () => {
  using repo = tempRepo(JAVASCRIPT.files);
  await using server = modelServer([edit(JAVASCRIPT, "  return 0;"), edit(JAVASCRIPT)]);
  repo.write({
    ".clean_room/config.toml": `
      model = { name = "${server.model}", base_url = "${server.url}" }
      budget = { context_window = 8192, reserved_tokens = 512 }
      solve = { max_attempts = 2, max_refinement_loops = 0, test_command = "${QUICK_CHECK}" }`,
  });
  assert.equal(await run(EXAMPLES[2], repo), 'attempt 1: failed\nattempt 2: solved\nundid [ "src/cart.mjs" ]\n');
  assert.equal(repo.read(JAVASCRIPT.path), JAVASCRIPT.files[JAVASCRIPT.path]);
});
