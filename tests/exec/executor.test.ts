import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { createExecutor } from "../../src/exec/executor.ts";
import { tempDir } from "../support/repo.ts";
import { project } from "../workspace/support.ts";

Deno.test("a command runs in its folder without keys, and inside the wrapper only if it is confined", async () => {
  using folder = tempDir({ "it's": "here" });
  const env = { PATH: Deno.env.get("PATH"), OPENAI_API_KEY: "canary", GIT_DIR: "elsewhere" };
  const executor = createExecutor(folder.root, env, "env WRAPPED=yes");
  const run = async (confined) => {
    let output = "";
    const exit = await executor.run(`echo "$(cat "it's") [$WRAPPED] [$OPENAI_API_KEY$GIT_DIR]"; exit 3`, {
      policy: { confined },
      timeout: 60_000,
      signal: new AbortController().signal,
      onOutput: (bytes) => output += new TextDecoder().decode(bytes),
    });
    return { ...exit, output };
  };
  assert.deepEqual(await run(true), { code: 3, timedOut: false, output: "here [yes] []\n" });
  assert.deepEqual(await run(false), { code: 3, timedOut: false, output: "here [] []\n" });
});

Deno.test("the wrapper confines the test and lint commands, but not the setup command", async () => {
  await using app = project({ "a.py": "" });
  const note = (name) => `echo ${name} $WRAPPED >> ${app.home.path("log")}`;
  const options = { testWrapper: "env WRAPPED=confined", setupCommand: note("setup"), lintCommand: note("lint") };
  await (await app.validator(note("test"), options)).baseline();
  assert.equal(app.home.read("log"), "setup\nlint confined\ntest confined\n");
});

Deno.test("only the sandbox starts a shell, but for a command that the user types", () => {
  const source = new URL("../../src/", import.meta.url);
  const users = readdirSync(source, { recursive: true })
    .filter((path) => path.endsWith(".ts") && /\brunShell\b/.test(Deno.readTextFileSync(new URL(path, source))));
  assert.deepEqual(users.sort(), [
    "app/use-cases/run-command.ts",
    "exec/process.ts",
    "exec/sandbox/enclosure.ts",
    "exec/sandbox/sandbox.ts",
  ]);
});
